/** {@code outsize local}: local servers with sample tables. */
@NullMarked
package dev.outsize.cli.local;

import org.jspecify.annotations.NullMarked;
