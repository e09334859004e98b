package dev.outsize.internal.maintenance;

import dev.outsize.Codec;
import dev.outsize.ItemSize;
import dev.outsize.internal.format.Envelope;
import dev.outsize.internal.format.FormatException;
import dev.outsize.internal.format.Pointer;
import dev.outsize.internal.format.ValueType;
import dev.outsize.internal.parts.Stores;
import dev.outsize.internal.store.PackedValue;
import dev.outsize.internal.store.StoredPart;
import dev.outsize.internal.table.DescribedTable;
import dev.outsize.internal.table.Engine;
import dev.outsize.internal.task.Task;
import dev.outsize.internal.transport.Meter;
import dev.outsize.maintenance.Inspection;
import dev.outsize.maintenance.Inspection.Placement;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.GetItemRequest;

/** Looks at one row, or one object. */
record Inspector(Engine engine, DescribedTable table) {

    Task<Optional<Inspection>> inspect(Map<String, AttributeValue> key) {
        table.requireOrdinary(key);
        return engine.dynamo()
                .getItem(GetItemRequest.builder()
                        .tableName(table.id())
                        .key(key)
                        .consistentRead(true)
                        .build())
                .map(reply ->
                        Optional.of(reply.item()).filter(row -> !row.isEmpty()).map(this::describe));
    }

    Task<Map<String, AttributeValue>> parentOf(String objectKey) {
        return stores().itemOfObject(table, objectKey).map(table.keys()::toMap);
    }

    private Inspection describe(Map<String, AttributeValue> row) {
        return new Inspection(
                table.keys().select(row),
                ItemSize.of(row),
                row.entrySet().stream()
                        .map(attribute -> describe(row, attribute.getKey(), attribute.getValue()))
                        .sorted(Comparator.comparingLong(Inspection.Attribute::size)
                                .reversed()
                                .thenComparing(Inspection.Attribute::name))
                        .toList());
    }

    private Inspection.Attribute describe(Map<String, AttributeValue> row, String name, AttributeValue value) {
        long size = ItemSize.of(value);
        String storedType = ValueType.of(value).name();
        if (!table.isPacked(name, value)) {
            return new Inspection.Attribute(name, Placement.PLAIN, storedType, Codec.NONE, size, size, 0, "");
        }
        try {
            Envelope envelope = Envelope.parse(value);
            envelope.requireAtMost(envelope.isBlob() ? Pointer.MAX_BLOB_BYTES : Integer.MAX_VALUE);
            String type = envelope.type().name();
            List<StoredPart> parts = new PackedValue(table, row, name, envelope).parts();
            String detail = Stream.concat(summaryOf(envelope), parts.stream().map(stores()::locate))
                    .collect(Collectors.joining("; "));
            if (parts.isEmpty()) {
                return new Inspection.Attribute(
                        name, Placement.COMPRESSED, type, envelope.codec(), envelope.length(), size, 0, detail);
            }

            return new Inspection.Attribute(
                    name,
                    parts.get(0).placement(),
                    type,
                    envelope.codec(),
                    envelope.length(),
                    envelope.body().storedLength(),
                    parts.stream().mapToInt(StoredPart::pieces).sum(),
                    detail);
        } catch (FormatException problem) {
            return new Inspection.Attribute(
                    name,
                    Placement.UNKNOWN,
                    storedType,
                    Codec.NONE,
                    size,
                    size,
                    0,
                    String.valueOf(problem.getMessage()));
        }
    }

    private static Stream<String> summaryOf(Envelope envelope) {
        return envelope.body().match(inline -> Stream.of(), pointer -> Stream.of(), manifest -> {
            long elements = envelope.type() == ValueType.L ? manifest.size() : manifest.members();
            boolean scalar = envelope.type() == ValueType.S || envelope.type() == ValueType.B;
            return Stream.of("incremental (format " + manifest.version() + "), "
                    + count(manifest.segments().size(), "segment") + (scalar ? "" : ", " + count(elements, "element")));
        });
    }

    private static String count(long number, String noun) {
        return number + " " + noun + (number == 1 ? "" : "s");
    }

    private Stores stores() {
        return new Stores(engine, new Meter());
    }
}
