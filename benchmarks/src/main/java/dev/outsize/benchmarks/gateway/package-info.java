/** The gateway, as its archive runs it. */
@NullMarked
package dev.outsize.benchmarks.gateway;

import org.jspecify.annotations.NullMarked;
