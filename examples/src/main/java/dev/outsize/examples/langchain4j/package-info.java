/** A chat memory store for LangChain4j. */
@NullMarked
package dev.outsize.examples.langchain4j;

import org.jspecify.annotations.NullMarked;
