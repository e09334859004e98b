/** Sends each part to its store, and fetches it from there or from an export. */
@NullMarked
package dev.outsize.internal.parts;

import org.jspecify.annotations.NullMarked;
