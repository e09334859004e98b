/** The options that several commands share, and what they are turned into. */
@NullMarked
package dev.outsize.cli.options;

import org.jspecify.annotations.NullMarked;
