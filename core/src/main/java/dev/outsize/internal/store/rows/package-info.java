/** Parts that are rows, in the table itself or in a parts table. */
@NullMarked
package dev.outsize.internal.store.rows;

import org.jspecify.annotations.NullMarked;
