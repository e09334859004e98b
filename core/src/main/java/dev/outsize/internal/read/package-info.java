/** Gets, queries and scans, which turn stored rows into items. */
@NullMarked
package dev.outsize.internal.read;

import org.jspecify.annotations.NullMarked;
