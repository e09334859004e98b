/** Copies, backups and imports. */
@NullMarked
package dev.outsize.benchmarks.transfer;

import org.jspecify.annotations.NullMarked;
