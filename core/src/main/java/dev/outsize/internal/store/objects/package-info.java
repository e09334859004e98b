/** Parts that are objects in a bucket. */
@NullMarked
package dev.outsize.internal.store.objects;

import org.jspecify.annotations.NullMarked;
