/** {@code outsize export}: writes whole items from a table, or from DynamoDB's own export files. */
@NullMarked
package dev.outsize.cli.export;

import org.jspecify.annotations.NullMarked;
