/** The commands that run the gateway. */
@NullMarked
package dev.outsize.cli.serve;

import org.jspecify.annotations.NullMarked;
