/** The description of a deployment, which the command, the gateway, the Lambda function and the Spring starter share. */
@NullMarked
package dev.outsize.config;

import org.jspecify.annotations.NullMarked;
