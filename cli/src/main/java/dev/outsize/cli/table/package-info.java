/** The commands that examine or change one table. */
@NullMarked
package dev.outsize.cli.table;

import org.jspecify.annotations.NullMarked;
