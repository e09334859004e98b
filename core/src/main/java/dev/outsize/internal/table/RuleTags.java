package dev.outsize.internal.table;

import dev.outsize.Compressed;
import dev.outsize.Large;
import dev.outsize.Offloaded;
import dev.outsize.Split;
import java.lang.reflect.Method;
import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;
import software.amazon.awssdk.enhanced.dynamodb.TableMetadata;
import software.amazon.awssdk.enhanced.dynamodb.mapper.StaticAttributeTag;

/** Puts Outsize's annotations into a schema's metadata. The SDK finds these methods by reflection. */
public final class RuleTags {
    private static final String METADATA_KEY = "dev.outsize:rules";

    private RuleTags() {}

    public static StaticAttributeTag attributeTagFor(Compressed annotation) {
        return tag(packing(annotation));
    }

    public static StaticAttributeTag attributeTagFor(Split annotation) {
        return tag(packing(annotation));
    }

    public static StaticAttributeTag attributeTagFor(Offloaded annotation) {
        return tag(packing(annotation));
    }

    public static StaticAttributeTag attributeTagFor(Large annotation) {
        return tag(packing(annotation));
    }

    static Rules rulesIn(TableMetadata metadata) {
        Rules all = Rules.NONE;
        if (Lenient.ask(() -> metadata.customMetadata().get(METADATA_KEY)).orElse(null)
                instanceof Collection<?> tagged) {
            for (Object rules : tagged) {
                all = all.and((Rules) rules);
            }
        }
        return all;
    }

    /** What Outsize's annotations on this very declaration say. */
    static Stream<Packing> packingsOn(Method method) {
        return Stream.of(
                        Stream.of(method.getAnnotationsByType(Compressed.class)).map(RuleTags::packing),
                        Stream.of(method.getAnnotationsByType(Split.class)).map(RuleTags::packing),
                        Stream.of(method.getAnnotationsByType(Offloaded.class)).map(RuleTags::packing),
                        Stream.of(method.getAnnotationsByType(Large.class)).map(RuleTags::packing))
                .flatMap(each -> each);
    }

    private static Packing packing(Compressed annotation) {
        return new Packing(Packing.Kind.COMPRESSED, annotation.codec(), 0);
    }

    private static Packing packing(Split annotation) {
        return new Packing(
                Packing.Kind.SPLIT,
                annotation.codec(),
                annotation.threshold(),
                annotation.incremental(),
                new Cap(annotation.keepLast(), annotation.keepBytes()));
    }

    private static Packing packing(Offloaded annotation) {
        return new Packing(
                Packing.Kind.OFFLOADED,
                annotation.codec(),
                annotation.threshold(),
                annotation.incremental(),
                new Cap(annotation.keepLast(), annotation.keepBytes()));
    }

    static Packing packing(Large annotation) {
        return new Packing(
                Packing.Kind.LARGE,
                annotation.codec(),
                0,
                annotation.incremental(),
                new Cap(annotation.keepLast(), annotation.keepBytes()));
    }

    private static StaticAttributeTag tag(Packing packing) {
        return (attribute, type) -> metadata ->
                metadata.addCustomMetadataObject(METADATA_KEY, List.<Object>of(Rules.of(attribute, packing)));
    }
}
