package dev.outsize.internal.write;

import dev.outsize.RequestRefusedException;
import dev.outsize.internal.blob.BlobHandle;
import dev.outsize.internal.blob.BlobTokens;
import dev.outsize.internal.blob.BytesContent;
import dev.outsize.internal.blob.Content;
import dev.outsize.internal.foreign.ForeignValues;
import dev.outsize.internal.format.Pointer;
import dev.outsize.internal.format.Printable;
import dev.outsize.internal.table.Settings;
import dev.outsize.internal.table.Table;
import dev.outsize.internal.task.Task;
import dev.outsize.internal.transport.BlobBucket;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import software.amazon.awssdk.core.SdkBytes;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;

/**
 * The values of one write, sorted by how they are stored.
 *
 * @param planned what the planner decides on. A blob is there as a value of its envelope's size.
 * @param foreign the values that a read-only client writes in the form that they had before Outsize
 */
record WriteValues(
        Map<String, AttributeValue> planned, Map<String, BlobHandle> blobs, Map<String, AttributeValue> foreign) {
    static Task<WriteValues> of(Table table, Settings settings, Map<String, AttributeValue> given) {
        if (settings.readOnly() && !table.options().foreign().isEmpty()) {
            return Task.compute(() -> sorted(table, settings, given, inForeignForm(table, given)));
        }
        for (Map.Entry<String, AttributeValue> attribute : given.entrySet()) {
            if (BlobTokens.isToken(attribute.getValue()) || table.rules().isBlob(attribute.getKey())) {
                return Task.of(sorted(table, settings, given, Map.of()));
            }
        }
        return Task.of(new WriteValues(given, Map.of(), Map.of()));
    }

    /** The bytes that the blobs of these writes may have to upload, as far as that is known without a request. */
    static long blobBytes(List<Write> writes) {
        long bytes = 0;
        for (Write write : writes) {
            bytes += blobBytes(write.attributes()) + blobBytes(Objects.requireNonNullElse(write.values(), Map.of()));
        }
        return bytes;
    }

    private static long blobBytes(Map<String, AttributeValue> values) {
        long bytes = 0;
        for (AttributeValue value : values.values()) {
            if (BlobTokens.isToken(value)
                    && BlobTokens.blobOf(value).content().head() instanceof Task.Done<BlobBucket.Head> head) {
                bytes += head.value().size();
            }
        }
        return bytes;
    }

    private static Map<String, AttributeValue> inForeignForm(Table table, Map<String, AttributeValue> given) {
        Map<String, AttributeValue> foreign = new HashMap<>();
        table.options()
                .foreign()
                .forEach((attribute, form) -> Optional.ofNullable(given.get(attribute))
                        .flatMap(value -> ForeignValues.writtenBack(form, value))
                        .ifPresent(old -> foreign.put(attribute, old)));
        return foreign;
    }

    private static WriteValues sorted(
            Table table, Settings settings, Map<String, AttributeValue> given, Map<String, AttributeValue> foreign) {
        Map<String, AttributeValue> planned = new LinkedHashMap<>(given);
        planned.putAll(foreign);
        Map<String, BlobHandle> blobs = new LinkedHashMap<>();
        planned.replaceAll((attribute, value) -> {
            boolean token = BlobTokens.isToken(value);
            if (token && !table.rules().isBlob(attribute)) {
                throw new RequestRefusedException(
                        "Attribute " + Printable.quote(attribute) + " of " + table.describe(given)
                                + " is a blob, but has no such rule. Give the builder Rule.blob() for it.");
            } else if (!table.rules().isBlob(attribute)
                    || value == null
                    || value.nul() != null
                    || (settings.readOnly() && !token)) {
                return value;
            }
            boolean bare = value.b() != null && value.s() == null;
            blobs.put(
                    attribute,
                    bare
                            ? BlobHandle.local(new BytesContent(value.b().asByteArrayUnsafe(), Content.UNKNOWN_TYPE))
                            : BlobTokens.blobOf(value));
            return AttributeValue.fromB(
                    SdkBytes.fromByteArrayUnsafe(new byte[Pointer.maxBlobEnvelopeSize(table.name())]));
        });
        return new WriteValues(planned, blobs, foreign);
    }
}
