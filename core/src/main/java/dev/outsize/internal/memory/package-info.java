/** All that a client remembers of items. Forgetting any of it costs requests, and changes no answer. */
@NullMarked
package dev.outsize.internal.memory;

import org.jspecify.annotations.NullMarked;
