/** The auto-configuration. It is not API. */
@NullMarked
package dev.outsize.spring.internal;

import org.jspecify.annotations.NullMarked;
