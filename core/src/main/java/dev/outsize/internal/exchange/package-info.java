/** What all the requests behind one of the caller's calls share. */
@NullMarked
package dev.outsize.internal.exchange;

import org.jspecify.annotations.NullMarked;
