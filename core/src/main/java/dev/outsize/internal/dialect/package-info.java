/** Translates the legacy parameters and PartiQL into ordinary operations and expressions. */
@NullMarked
package dev.outsize.internal.dialect;

import org.jspecify.annotations.NullMarked;
