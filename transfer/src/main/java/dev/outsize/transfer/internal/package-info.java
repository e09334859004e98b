/** The files' formats and places. It is not API. */
@NullMarked
package dev.outsize.transfer.internal;

import org.jspecify.annotations.NullMarked;
