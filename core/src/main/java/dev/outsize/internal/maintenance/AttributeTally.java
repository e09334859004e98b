package dev.outsize.internal.maintenance;

import dev.outsize.ItemSize;
import dev.outsize.Place;
import dev.outsize.Rule;
import dev.outsize.internal.foreign.ForeignValues;
import dev.outsize.internal.format.Envelope;
import dev.outsize.internal.format.ValueType;
import dev.outsize.internal.table.DescribedTable;
import dev.outsize.internal.table.Packing;
import dev.outsize.maintenance.Analysis;
import dev.outsize.maintenance.Prices;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;

/** One attribute over all the items seen, as it is and as each rule would store it. */
final class AttributeTally {
    /** An object adds a round trip and a clean-up, so it has to be clearly cheaper. */
    private static final double OFFLOAD_BELOW = 0.5;

    private static final double COMPRESS_BELOW = 0.95;

    private static final long NEAR_LIMIT = ItemSize.LIMIT * 8L / 10;

    /** A list that takes this much when compressed costs several times as much to write again as to append to. */
    private static final long LARGE_LIST = 32 << 10;

    private static final String GROWING =
            "It is a large list. If it grows or is edited, an incremental rule makes a write cost about as"
                    + " much as the change";

    private final String name;
    private final Usage plain = new Usage();
    private final Usage compressed = new Usage();
    private final Usage offloaded = new Usage();
    private final Usage split = new Usage();
    private long items;
    private long bytes;
    private long largest;
    private long compressedBytes;
    private long gzippedItems;
    private boolean fillsRow;
    private boolean alreadyPacked;
    private boolean largeList;
    private boolean inObjects;

    AttributeTally(String name) {
        this.name = name;
    }

    long bytes() {
        return bytes;
    }

    /** {@code packedSize} is that of the value's envelope, or {@code size} where that is no smaller. */
    void add(long rowSize, long size, long packedSize, AttributeValue value, int pointerSize) {
        items++;
        bytes += size;
        largest = Math.max(largest, size);
        compressedBytes += packedSize;
        gzippedItems += ForeignValues.isGzip(value) ? 1 : 0;
        alreadyPacked |= Envelope.resembles(value);
        largeList |= value.hasL() && packedSize >= LARGE_LIST;
        Envelope.ifSound(value).filter(AttributeTally::isLargeListInOnePiece).ifPresent(envelope -> {
            largeList = true;
            inObjects |= envelope.parts().stream().anyMatch(part -> part.place() == Place.OBJECTS);
        });
        long packedRow = rowSize - size + packedSize;
        fillsRow |= packedRow > NEAR_LIMIT && packedSize > packedRow / 4;
        plain.addRow(rowSize);
        compressed.addRow(packedRow);
        if (packedSize > Packing.DEFAULT_THRESHOLD) {
            offloaded.addRow(rowSize - size + pointerSize);
            offloaded.addObject(packedSize);
            split.addRow(rowSize - size + pointerSize);
            split.addRow(packedSize);
        } else {
            offloaded.addRow(packedRow);
            split.addRow(packedRow);
        }
    }

    Analysis.Attribute advise(DescribedTable table, Prices prices) {
        Analysis.Cost now = plain.at(prices);
        Analysis.Cost inRow = compressed.at(prices);
        Analysis.Cost outOfRow = offloaded.at(prices);
        if (!table.mayPack(name)) {
            return advice(null, "It is a key, which DynamoDB must see", now, now, now);
        } else if (largeList) {
            boolean toObjects = alreadyPacked ? inObjects : total(outOfRow) < OFFLOAD_BELOW * total(inRow);
            boolean needsPartsTable = !toObjects && table.keys().reservedRange().isEmpty();
            return advice(
                    (toObjects ? Rule.offloaded() : Rule.split()).incremental(),
                    GROWING
                            + (needsPartsTable
                                    ? ". This table's keys allow no part rows, so it needs a parts table"
                                    : ""),
                    now,
                    alreadyPacked ? now : toObjects ? outOfRow : split.at(prices),
                    inRow);
        } else if (alreadyPacked) {
            return advice(null, "It is packed already", now, now, now);
        } else if (total(outOfRow) < OFFLOAD_BELOW * total(inRow)) {
            return advice(
                    Rule.offloaded(),
                    "S3 costs under half as much as compressing it in the row, for one more round trip",
                    now,
                    outOfRow,
                    inRow);
        } else if (fillsRow) {
            return advice(Rule.large(), "Even compressed, it brings rows near the limit", now, inRow, inRow);
        } else if (total(inRow) < COMPRESS_BELOW * total(now)) {
            return advice(Rule.compressed(), "Compressing it in the row saves capacity", now, inRow, inRow);
        }
        return advice(null, "No rule would save 5%", now, now, inRow);
    }

    private Analysis.Attribute advice(
            @Nullable Rule rule, String reason, Analysis.Cost before, Analysis.Cost after, Analysis.Cost ifCompressed) {
        return new Analysis.Attribute(
                name,
                items,
                bytes,
                largest,
                compressedBytes,
                gzippedItems,
                Optional.ofNullable(rule),
                reason,
                before,
                after,
                ifCompressed);
    }

    private static boolean isLargeListInOnePiece(Envelope envelope) {
        return envelope.type() == ValueType.L
                && envelope.body().match(inline -> true, pointer -> true, manifest -> false)
                && envelope.body().storedLength() >= LARGE_LIST;
    }

    private static double total(Analysis.Cost cost) {
        return cost.write() + cost.read() + cost.storage();
    }
}
