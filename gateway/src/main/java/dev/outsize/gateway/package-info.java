/** Serves Outsize in DynamoDB's wire protocol. Start at {@link dev.outsize.gateway.Gateway}. */
@NullMarked
package dev.outsize.gateway;

import org.jspecify.annotations.NullMarked;
