package dev.outsize.internal.plan;

import static java.util.Objects.requireNonNull;

import dev.outsize.Codec;
import dev.outsize.ItemSize;
import dev.outsize.ItemTooLargeException;
import dev.outsize.Place;
import dev.outsize.RequestRefusedException;
import dev.outsize.internal.format.Envelope;
import dev.outsize.internal.format.Frames;
import dev.outsize.internal.format.Payload;
import dev.outsize.internal.format.Pointer;
import dev.outsize.internal.format.Printable;
import dev.outsize.internal.format.Sizes;
import dev.outsize.internal.format.Utf8;
import dev.outsize.internal.table.Packing;
import dev.outsize.internal.table.Settings;
import dev.outsize.internal.table.Table;
import dev.outsize.internal.task.Task;
import dev.outsize.internal.task.Unit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;

/**
 * Decides where the values of one write go. It sends nothing. The policy, in order:
 *
 * <ol>
 *   <li>Compress the values that have a rule. Move out those that are still over their threshold.
 *   <li>If the row is over its target, class-level {@code @Large} takes on the other values. If it overflows, {@code packOnOverflow} moves
 *       out all of them that are over 4 KB.
 *   <li>While the row is over its target, move out the largest {@code @Large} value.
 *   <li>If the row cannot be stored as it is, compress without sampling, and move out whatever may move.
 *   <li>If it is still too large, compress what is left again, giving up no size for speed.
 *   <li>Undo compression that saves no write unit, or that makes the row too large for Kinesis.
 * </ol>
 */
public final class Planner {
    private static final Packing WRAP_ONLY = new Packing(Packing.Kind.COMPRESSED, Codec.NONE, 0);

    /** The envelope and the codec's own header take about this much, so nothing shorter can shrink. */
    private static final int SHORTEST_COMPRESSIBLE = 32;

    /** Few values shrink this much, so one that would have to is taken to be leaving the row. */
    static final int UNLIKELY_RATIO = 16;

    /** A value that quick compression brings within this multiple of its room gets a second, thorough try. */
    private static final int NEAR_MISS = 4;

    /** Finds the pointer of a value that is stored already, in the place that it would go to, or an incremental value's last manifest. */
    public interface Unchanged {
        Unchanged NONE = (attribute, rule, payload, place) -> null;

        @Nullable
        Envelope find(String attribute, Packing rule, Payload payload, Place place);
    }

    /** How much room the row has. */
    public enum Room {
        AS_IT_APPEARS,
        /** DynamoDB has refused this write as too large, so the rest of the row is nearly full. */
        NONE
    }

    private final Table table;
    private final Settings settings;
    private final Map<String, AttributeValue> attributes;

    private final Unchanged unchanged;
    private final Footprint item;
    private final int pointerSize;
    private final List<Candidate> candidates = new ArrayList<>();
    private final Map<String, AttributeValue> others;
    private long rowSize;
    private boolean overflowing;

    private Planner(
            Table table,
            Settings settings,
            Map<String, AttributeValue> attributes,
            Map<String, AttributeValue> others,
            Unchanged unchanged) {
        this.unchanged = unchanged;
        this.table = table;
        this.settings = settings;
        this.attributes = attributes;
        this.others = others;
        this.item = Footprint.of(attributes);
        this.rowSize = item.total() + Sizes.AT_MOST.of(others);
        this.pointerSize = Pointer.maxEnvelopeSize(table.name());
    }

    /**
     * Plans a whole item, or the key and the values that an update sets.
     *
     * @param others what the row is known to hold besides these attributes
     */
    public static Task<Plan> plan(
            Table table,
            Settings settings,
            Map<String, AttributeValue> attributes,
            Map<String, AttributeValue> others,
            Room room,
            Unchanged unchanged) {
        return Task.defer(() -> new Planner(table, settings, attributes, others, unchanged).run(room));
    }

    private Task<Plan> run(Room room) {
        if (rowSize > settings.maxItemSize()) {
            throw tooLarge(
                    "is " + Printable.bytes(rowSize) + ", over this client's maximum of "
                            + Printable.bytes(settings.maxItemSize()),
                    item,
                    "Raise maxItemSize on the builder, or store less in one item.");
        }
        attributes.forEach(this::consider);
        if (room == Room.AS_IT_APPEARS && rowSize <= ItemSize.LIMIT && !needsClassRule(room) && !anyWorthEncoding()) {
            return Task.of(new Plan(List.of(), item, item));
        }
        return encode(Frames.Effort.SAMPLE, this::isWorthEncoding)
                .then(encoded -> {
                    candidates.forEach(this::applyRule);
                    return needsClassRule(room) ? applyClassRule(room) : Task.unit();
                })
                .then(compressed -> {
                    moveOutWhile(this::isOverTarget, each -> each.packing.kind() == Packing.Kind.LARGE);
                    if (room == Room.NONE || rowSize > ItemSize.LIMIT) {
                        return squeezeInto(room == Room.NONE ? 0 : ItemSize.LIMIT);
                    }
                    undoIdleCompression();
                    return Task.unit();
                })
                .map(planned -> finish());
    }

    private boolean anyWorthEncoding() {
        for (Candidate candidate : candidates) {
            if (isWorthEncoding(candidate)) {
                return true;
            }
        }
        return false;
    }

    private boolean isWorthEncoding(Candidate candidate) {
        boolean tight = rowSize > Math.min(Sizes.WRITE_UNIT, table.options().rowTarget());
        return candidate.mustWrap
                || (candidate.packing.hasThreshold() && candidate.plainSize > candidate.packing.threshold())
                || (tight && candidate.plainSize > SHORTEST_COMPRESSIBLE);
    }

    private void consider(String attribute, @Nullable AttributeValue value) {
        if (value == null
                || !isPackable(value)
                || table.keys().includes(attribute)
                || table.rules().isBlob(attribute)) {
            return;
        }
        Packing packing = settings.readOnly() || !table.mayPack(attribute)
                ? null
                : table.rules().byAttribute().get(attribute);
        if (packing == null
                && (settings.readOnly() ? Envelope.resembles(value) : table.isAmbiguous(attribute, value))) {
            String role = table.rules().neverPacked().get(attribute);
            if (role != null || settings.readOnly()) {
                throw new RequestRefusedException("Attribute " + Printable.quote(attribute) + " of "
                        + table.describe(attributes) + " starts like one of Outsize's envelopes. "
                        + (role == null ? "The client is read-only" : "It is " + role)
                        + ", so it cannot be wrapped. Give the value another beginning.");
            }
            packing = Objects.requireNonNullElse(table.rules().otherwise(), WRAP_ONLY);
        }
        if (packing != null) {
            candidates.add(candidate(attribute, value, packing));
        }
    }

    /** Numbers, Booleans and nulls are smaller than any envelope. That also keeps a TTL in DynamoDB's sight. */
    private static boolean isPackable(AttributeValue value) {
        return value.n() == null && value.bool() == null && value.nul() == null;
    }

    private Candidate candidate(String attribute, AttributeValue value, Packing packing) {
        long size = requireNonNull(item.byAttribute().get(attribute)) - Utf8.length(attribute);
        return new Candidate(attribute, value, size, packing.forSize(size), table.isAmbiguous(attribute, value));
    }

    private boolean needsClassRule(Room room) {
        return table.rules().otherwise() != null
                && !settings.readOnly()
                && (room == Room.NONE || (table.rules().packsOnOverflow() ? overflows() : isOverTarget()));
    }

    /** Numbers are counted low here, so that no row is packed which DynamoDB would have taken. */
    private boolean overflows() {
        return rowSize > ItemSize.LIMIT
                && rowSize
                                - item.total()
                                - Sizes.AT_MOST.of(others)
                                + Sizes.AT_LEAST.of(attributes)
                                + Sizes.AT_LEAST.of(others)
                        > ItemSize.LIMIT;
    }

    private boolean isOverTarget() {
        return rowSize > table.options().rowTarget() || (isTooLargeForKinesis() && table.takesParts(settings));
    }

    private boolean isTooLargeForKinesis() {
        if (!ChangeRecord.matters(table, rowSize)) {
            return false;
        }
        long image = rowSize + ChangeRecord.growth(attributes.values()) + ChangeRecord.growth(others.values());
        return image + candidates.stream().mapToLong(this::addedGrowth).sum() > ChangeRecord.IMAGE_LIMIT;
    }

    /** How much more a value grows in a change record for being packed. */
    private long addedGrowth(Candidate candidate) {
        return !candidate.packed
                ? 0
                : ChangeRecord.growth(candidate.sizeInRow(pointerSize)) - ChangeRecord.growth(candidate.value());
    }

    /** An expression on a packed value costs a read, so small ones stay plain wherever the row can do without. */
    private Task<Unit> applyClassRule(Room room) {
        Packing packing = requireNonNull(table.rules().otherwise());
        List<Candidate> unruled = new ArrayList<>();
        attributes.forEach((attribute, value) -> {
            boolean considered = table.rules().byAttribute().containsKey(attribute) || Envelope.resembles(value);
            if (value != null && !considered && isPackable(value) && table.mayPack(attribute)) {
                unruled.add(candidate(attribute, value, packing));
            }
        });
        // With no room, everything that is a candidate will move out.
        boolean onlySizeable = room == Room.NONE
                && item.byAttribute().values().stream().anyMatch(size -> size > 2 * Sizes.WRITE_UNIT)
                && rowSize <= ItemSize.LIMIT;
        unruled.removeIf(each -> each.plainSize <= (onlySizeable ? Sizes.WRITE_UNIT : pointerSize));
        candidates.addAll(unruled);
        overflowing = packing.kind() == Packing.Kind.OVERFLOW;
        return Task.each(unruled, Task.cores(), each -> encode(each, Frames.Effort.SAMPLE))
                .map(encoded -> {
                    unruled.forEach(this::placeLeaving);
                    if (overflowing) {
                        moveOutWhile(
                                () -> true,
                                each -> each.packing.kind() == Packing.Kind.OVERFLOW
                                        && each.plainSize > Packing.DEFAULT_THRESHOLD);
                    } else {
                        unruled.stream()
                                .filter(each -> each.saving() >= Sizes.WRITE_UNIT)
                                .forEach(this::compress);
                    }
                    return Unit.UNIT;
                });
    }

    private Task<Unit> encode(Frames.Effort effort, Predicate<Candidate> wanted) {
        List<Candidate> chosen = candidates.stream().filter(wanted).toList();
        return Task.each(chosen, Task.cores(), each -> encode(each, effort)).discard();
    }

    /** A pointer is reused only where the rule would put the value today, so that a changed rule takes effect. */
    private Task<Unit> encode(Candidate candidate, Frames.Effort effort) {
        boolean mayLeave = effort == Frames.Effort.SAMPLE && candidate.packing.kind() != Packing.Kind.COMPRESSED;
        Function<Payload, @Nullable Envelope> reusable = payload -> mayLeave
                ? unchanged.find(candidate.attribute(), candidate.packing, payload, outOfRow(candidate))
                : null;
        long room = candidate.packing.hasThreshold()
                ? candidate.packing.threshold()
                : overflowing ? Sizes.WRITE_UNIT : table.options().rowTarget();
        if (!mayLeave || outOfRow(candidate) != Place.OBJECTS || candidate.plainSize <= UNLIKELY_RATIO * room) {
            return candidate.encode(settings, effort, room, reusable);
        }
        return candidate
                .encode(settings, Frames.Effort.QUICK, room, reusable)
                .then(encoded -> candidate.isEncoded() && candidate.frames().inlineSize() <= NEAR_MISS * room
                        ? candidate.encode(settings, effort, room, reusable)
                        : Task.unit());
    }

    private void placeLeaving(Candidate candidate) {
        if (candidate.isLeaving()) {
            moveOut(candidate);
        }
    }

    private void applyRule(Candidate candidate) {
        if (candidate.isLeaving()) {
            placeLeaving(candidate);
            return;
        } else if (candidate.mustWrap || candidate.saving() > 0) {
            compress(candidate);
        }
        if (candidate.isEncoded()
                && candidate.packing.hasThreshold()
                && candidate.sizeInRow(pointerSize) > candidate.packing.threshold()) {
            moveOut(candidate);
        }
    }

    private void moveOutWhile(BooleanSupplier tooLarge, Predicate<Candidate> mayMove) {
        if (!tooLarge.getAsBoolean()) {
            return;
        }
        List<Candidate> largestFirst = candidates.stream()
                .filter(each -> mayMove.test(each) && each.isEncoded() && each.sizeInRow(pointerSize) > pointerSize)
                .sorted(Comparator.comparingLong((Candidate each) -> -each.sizeInRow(pointerSize))
                        .thenComparing(Candidate::attribute))
                .toList();
        for (Candidate candidate : largestFirst) {
            if (tooLarge.getAsBoolean()) {
                moveOut(candidate);
            }
        }
    }

    private Task<Unit> squeezeInto(long target) {
        Predicate<Candidate> plain = each -> !each.packed && each.plainSize > SHORTEST_COMPRESSIBLE;
        return encode(Frames.Effort.ALWAYS, plain).then(encoded -> {
            candidates.stream()
                    .filter(each -> plain.test(each) && each.saving() > 0)
                    .forEach(this::compress);
            moveOutWhile(() -> rowSize > target, each -> each.packing.kind() != Packing.Kind.COMPRESSED);
            // Two frames take at most twice the bytes of one, so a larger row is refused without another try.
            return rowSize > target && rowSize <= 2L * ItemSize.LIMIT ? tighten() : Task.unit();
        });
    }

    /** Short frames and libdeflate cost a few bytes, which must never be why a row does not fit. */
    private Task<Unit> tighten() {
        List<Candidate> inRow =
                candidates.stream().filter(Candidate::isCompressedInRow).toList();
        inRow.forEach(this::keepPlain);
        return Task.each(inRow, Task.cores(), each -> each.tighten(settings)).map(tightened -> {
            inRow.forEach(this::compress);
            return Unit.UNIT;
        });
    }

    private void undoIdleCompression() {
        long ceiling = Sizes.writeUnits(rowSize) * Sizes.WRITE_UNIT;
        if (rowSize <= table.options().rowTarget()) {
            ceiling = Math.min(ceiling, table.options().rowTarget());
        }
        for (Candidate candidate : candidates) {
            boolean mayBePlain = !candidate.mustWrap
                    && !(candidate.packing.hasThreshold() && candidate.plainSize > candidate.packing.threshold());
            if (candidate.isCompressedInRow()
                    && mayBePlain
                    && rowSize + candidate.saving()
                            <= (isTooLargeForKinesis() && addedGrowth(candidate) > candidate.saving()
                                    ? ItemSize.LIMIT
                                    : ceiling)) {
                keepPlain(candidate);
            }
        }
    }

    private Place outOfRow(Candidate candidate) {
        return table.placeFor(candidate.packing, settings);
    }

    private void keepPlain(Candidate candidate) {
        decide(candidate, false, null);
    }

    private void compress(Candidate candidate) {
        decide(candidate, true, null);
    }

    private void moveOut(Candidate candidate) {
        decide(candidate, true, outOfRow(candidate));
    }

    private void decide(Candidate candidate, boolean packed, @Nullable Place place) {
        rowSize -= candidate.sizeInRow(pointerSize);
        candidate.packed = packed;
        candidate.place = place;
        rowSize += candidate.sizeInRow(pointerSize);
    }

    private Plan finish() {
        List<Candidate> packed = candidates.stream().filter(each -> each.packed).toList();
        requireReadable(packed);
        Footprint row = item;
        if (!packed.isEmpty()) {
            Map<String, Long> sizes = new HashMap<>(item.byAttribute());
            packed.forEach(
                    each -> sizes.merge(each.attribute(), each.sizeInRow(pointerSize) - each.plainSize, Long::sum));
            row = new Footprint(sizes);
        }
        // Numbers are counted high. A plain row that is over only by that margin is left for DynamoDB to judge.
        if (rowSize > ItemSize.LIMIT && (!packed.isEmpty() || Sizes.AT_LEAST.of(attributes) > ItemSize.LIMIT)) {
            for (Candidate candidate : candidates) {
                RequestRefusedException unpackable = candidate.unpackable();
                if (unpackable != null && rowSize - candidate.plainSize + pointerSize <= ItemSize.LIMIT) {
                    throw unpackable;
                }
            }
            throw tooLarge(
                    "needs a row of " + Printable.bytes(rowSize) + ", over DynamoDB's limit of "
                            + Printable.bytes(ItemSize.LIMIT),
                    row,
                    settings.readOnly()
                            ? "This client is read-only, so it packs nothing. Turn that off once every reader has Outsize."
                            : "Annotate them with @Large, @Split or @Offloaded, so that they can leave the row.");
        }
        return new Plan(packed, item, row);
    }

    /** A payload can be far larger than DynamoDB's count for its value: 1E+125 counts as two bytes, and has 126 digits. */
    private void requireReadable(List<Candidate> packed) {
        long unpacked =
                packed.stream().mapToLong(each -> each.payload().length()).sum();
        if (unpacked > settings.readAllowance()) {
            throw tooLarge(
                    "takes " + Printable.bytes(unpacked) + " written out, more than a read may unpack",
                    item,
                    "Raise maxItemSize on the builder, or store less in one item.");
        }
    }

    private ItemTooLargeException tooLarge(String problem, Footprint sizes, String remedy) {
        return new ItemTooLargeException("The " + table.describe(attributes) + " " + problem
                + ". Nothing was written. Its largest attributes are " + sizes.describeLargest() + ". " + remedy);
    }
}
