/** Puts, updates, deletes, batches and transactions. Start with {@link dev.outsize.internal.write.Commit}. */
@NullMarked
package dev.outsize.internal.write;

import org.jspecify.annotations.NullMarked;
