package dev.outsize.spring;

import dev.outsize.OutsizeBuilder;

/** A bean that changes the client's builder after the properties have been applied, for example to add extensions. */
@FunctionalInterface
public interface OutsizeCustomizer {
    /** Changes the builder. */
    void customize(OutsizeBuilder<?> builder);
}
