/** Large documents that are encrypted on the client, before Outsize sees them. */
@NullMarked
package dev.outsize.examples.encrypted;

import org.jspecify.annotations.NullMarked;
