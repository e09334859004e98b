package dev.outsize.internal.plan;

import dev.outsize.internal.format.Envelope;
import dev.outsize.internal.format.Printable;
import dev.outsize.internal.format.Sizes;
import dev.outsize.internal.format.Utf8;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Collectors;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;

/** The bytes of each attribute of an item, names included. */
public record Footprint(Map<String, Long> byAttribute) {
    private static final int LARGEST = 5;

    public static Footprint of(Map<String, AttributeValue> item) {
        Map<String, Long> sizes = new HashMap<>();
        item.forEach((name, value) -> sizes.put(name, Utf8.length(name) + Sizes.AT_MOST.of(value)));
        return new Footprint(sizes);
    }

    /** What a stored row's values unpack to. A blob counts only as its envelope, since it is not held in memory. */
    public static Footprint unpacked(Map<String, AttributeValue> row) {
        Map<String, Long> sizes = new HashMap<>(of(row).byAttribute);
        row.forEach((name, stored) -> Envelope.ifSound(stored)
                .filter(envelope -> !envelope.isBlob())
                .ifPresent(envelope -> sizes.put(name, Utf8.length(name) + envelope.length())));
        return new Footprint(sizes);
    }

    public long total() {
        long total = 0;
        for (long size : byAttribute.values()) {
            total += size;
        }
        return total;
    }

    /** The largest few, largest first. */
    public Map<String, Long> largest() {
        Map<String, Long> largest = new LinkedHashMap<>();
        byAttribute.entrySet().stream()
                .sorted(Map.Entry.<String, Long>comparingByValue().reversed().thenComparing(Map.Entry.comparingByKey()))
                .limit(LARGEST)
                .forEach(entry -> largest.put(entry.getKey(), entry.getValue()));
        return Collections.unmodifiableMap(largest);
    }

    public String describeLargest() {
        return largest().entrySet().stream()
                .map(entry -> Printable.quote(entry.getKey()) + " (" + Printable.bytes(entry.getValue()) + ")")
                .collect(Collectors.joining(", "));
    }
}
