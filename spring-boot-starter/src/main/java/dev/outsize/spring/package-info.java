/** Outsize in a Spring Boot application. */
@NullMarked
package dev.outsize.spring;

import org.jspecify.annotations.NullMarked;
