package dev.outsize.internal.value;

import dev.outsize.ConfigurationException;
import dev.outsize.Place;
import dev.outsize.RequestRefusedException;
import dev.outsize.UnreadableValueException;
import dev.outsize.internal.blob.BlobHandle;
import dev.outsize.internal.blob.BlobUpload;
import dev.outsize.internal.blob.Chunks;
import dev.outsize.internal.blob.Content;
import dev.outsize.internal.blob.StoredContent;
import dev.outsize.internal.format.Envelope;
import dev.outsize.internal.format.Frames;
import dev.outsize.internal.format.Payload;
import dev.outsize.internal.format.Pointer;
import dev.outsize.internal.format.Printable;
import dev.outsize.internal.format.ValueType;
import dev.outsize.internal.memory.Slot;
import dev.outsize.internal.parts.Stores;
import dev.outsize.internal.plan.Candidate;
import dev.outsize.internal.plan.Plan;
import dev.outsize.internal.plan.Planner;
import dev.outsize.internal.store.NewPart;
import dev.outsize.internal.store.PackedValue;
import dev.outsize.internal.table.DescribedTable;
import dev.outsize.internal.table.Engine;
import dev.outsize.internal.table.Table;
import dev.outsize.internal.task.Task;
import dev.outsize.internal.task.Unit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.GetItemRequest;

/**
 * Turns the values of one call into envelopes and parts, and decides which stored parts they may use again.
 *
 * <p>There are two ways to use a part again, and they are safe for different reasons. A single write may keep an
 * unchanged value's parts under a pin: see {@link KeptPointers}. A repeated transaction takes over the parts of its first
 * sending, which their lease protects: see {@link TokenPointers}.
 */
public final class ValueWriter {
    /** Each kept pointer adds a term to the condition, which may take 4 KB. */
    private static final int MAX_KEPT = 64;

    private final Engine engine;
    private final Stores stores;
    private final long blobBytes;
    private final @Nullable KeptPointers kept;
    private final @Nullable TokenPointers sent;

    /** A second attempt within one call keeps the first one's uploads, which are still under their lease. */
    private final Map<Slot, Envelope> uploads;

    /** The item as it has just been seen, if it has been. */
    private final @Nullable Seen seen;

    /** A row, those of its attributes that have just been read whole, and those whose new values were worked out from it. */
    private record Seen(Map<String, AttributeValue> row, Set<String> read, Set<String> edited) {}

    private ValueWriter(
            Engine engine,
            Stores stores,
            long blobBytes,
            @Nullable KeptPointers kept,
            @Nullable TokenPointers sent,
            Map<Slot, Envelope> uploads,
            @Nullable Seen seen) {
        this.seen = seen;
        this.engine = engine;
        this.stores = stores;
        this.blobBytes = blobBytes;
        this.kept = kept;
        this.sent = sent;
        this.uploads = uploads;
    }

    /**
     * A writer that gives every value new parts.
     *
     * @param blobBytes the bytes of blobs that the commit waits for, which lengthen the lease
     */
    public static ValueWriter afresh(Engine engine, Stores stores, long blobBytes) {
        return new ValueWriter(engine, stores, blobBytes, null, null, new ConcurrentHashMap<>(0), null);
    }

    /** The same call's writer for a commit that can carry pins. */
    public ValueWriter keepingUnchanged() {
        return new ValueWriter(
                engine, stores, blobBytes, new KeptPointers(engine.memory(), engine.settings()), null, uploads, seen);
    }

    /** The same call's writer for a transaction that may be a repeat. */
    public ValueWriter underToken(String token) {
        return new ValueWriter(
                engine,
                stores,
                blobBytes,
                null,
                new TokenPointers(engine.memory(), engine.settings().clock(), token, new ConcurrentHashMap<>()),
                uploads,
                seen);
    }

    /** The same writer, for a write that has seen the row. It keeps no pointer that the row does not hold. */
    public ValueWriter over(Map<String, AttributeValue> row, Set<String> read, Set<String> edited) {
        return new ValueWriter(engine, stores, blobBytes, kept, sent, uploads, new Seen(row, read, edited));
    }

    /** Each upload of a blob holds several chunks in memory, so few writes that have one are prepared at once. */
    public int concurrency() {
        return blobBytes > 0 ? Math.min(2, Task.cores()) : Task.cores();
    }

    private boolean mayBeHeld(String attribute, Envelope envelope) {
        return seen == null || envelope.toValue().equals(seen.row.get(attribute));
    }

    /** Decides where the values of a row go. The row is a whole item, or a key and the values that an update sets. */
    public Task<Plan> plan(
            Table table, Map<String, AttributeValue> row, Map<String, AttributeValue> others, Planner.Room room) {
        AtomicInteger left = new AtomicInteger(MAX_KEPT);
        return Planner.plan(table, engine.settings(), row, others, room, (attribute, rule, payload, place) -> {
            if (rule.incremental()) {
                Envelope last =
                        table.keys().isWellFormed(row) ? lastManifest(new ItemAttribute(table, row, attribute)) : null;
                return last == null || last.parts().isEmpty() ? null : last;
            }
            Envelope earlier = kept == null || !table.keys().isWellFormed(row)
                    ? null
                    : kept.find(new ItemAttribute(table, row, attribute), payload);
            return earlier != null
                            && mayBeHeld(attribute, earlier)
                            && earlier.parts().stream().allMatch(part -> part.place() == place)
                            && left.getAndDecrement() > 0
                    ? earlier
                    : null;
        });
    }

    /** Makes the envelope of a planned value. Its table must have been described if the value gets new parts. */
    public Task<WrittenValue> write(ItemAttribute attribute, Candidate planned) {
        return planned.rule().incremental() && planned.place() != null
                ? inSegmentsOnce(attribute, planned.payload(), null)
                : Task.compute(() -> inOnePiece(attribute, planned));
    }

    /** Writes an incremental list that is edited or has a cap. {@code from} is null unless only some of the old one was read. */
    public Task<WrittenValue> write(
            ItemAttribute attribute, AttributeValue list, @Nullable SparseList from, ListChange change) {
        return from != null
                ? new SegmentWriter(engine, stores, blobBytes).edited(attribute, from, list.l(), change)
                : Task.compute(() -> Payload.of(list, engine.settings().maxItemSize()))
                        .then(payload -> inSegmentsOnce(attribute, payload, change));
    }

    /**
     * A write of a whole value may be meant as a repair, so it keeps only segments that are known to be sound. Reading them
     * costs a fraction of storing them again.
     */
    private Task<WrittenValue> inSegments(ItemAttribute attribute, Payload payload, @Nullable ListChange change) {
        SegmentWriter writer = new SegmentWriter(engine, stores, blobBytes);
        Envelope last = lastManifest(attribute);
        KeptPointers pointers = kept;
        if (last == null
                || pointers == null
                || (seen != null && seen.read.contains(attribute.name()))
                || last.equals(pointers.trusted(attribute))) {
            return writer.whole(attribute, payload, last, change);
        }
        return Task.defer(() -> ValueReader.uncached(stores, attribute.holding(last), false))
                .map(found -> {
                    pointers.saw(attribute.holding(last));
                    return Optional.of(last);
                })
                .recover(UnreadableValueException.class, lost -> Task.of(Optional.empty()))
                .then(sound -> writer.whole(attribute, payload, sound.orElse(null), change));
    }

    /** A repeated transaction gets the manifest of its first sending, unless that depended on the row. */
    private Task<WrittenValue> inSegmentsOnce(ItemAttribute attribute, Payload payload, @Nullable ListChange change) {
        TokenPointers token = sent;
        if (token == null || seen != null) {
            return inSegments(attribute, payload, change);
        }
        return Task.compute(payload::hash)
                .then(hash -> Optional.ofNullable(token.find(attribute, hash, payload.type(), ""))
                        .map(earlier -> Task.of(stored(attribute, earlier)))
                        .orElseGet(() -> inSegments(attribute, payload, change))
                        .map(written -> {
                            token.hashes().put(written.value().envelope(), hash);
                            return written;
                        }));
    }

    /** The envelope whose segments a write of this attribute may keep, if there is one. */
    private @Nullable Envelope lastManifest(ItemAttribute attribute) {
        boolean mayKeep = kept != null && !engine.settings().reuseWindow().isZero();
        Envelope last = null;
        if (seen != null && (mayKeep || seen.read.contains(attribute.name()))) {
            last = Envelope.ifSound(seen.row.get(attribute.name()))
                    .filter(envelope -> envelope.length() <= engine.settings().maxItemSize())
                    .orElse(null);
        } else if (kept != null && mayKeep) {
            last = kept.latest(attribute);
        }
        return last != null && SegmentWriter.canKeep(attribute.table(), attribute.name(), last, engine.settings())
                ? last
                : null;
    }

    private WrittenValue inOnePiece(ItemAttribute attribute, Candidate planned) {
        Envelope unchanged = planned.reused();
        Place place = planned.place();
        if (unchanged != null) {
            return new WrittenValue(attribute.holding(unchanged), List.of(), unchanged);
        } else if (place == null) {
            // An edit must not be made twice, so its writer has to be able to recognise it in the row.
            Optional<Frames> marked = seen != null && seen.edited.contains(attribute.name())
                    ? planned.frames().withNonce(engine.settings().random().nextInt())
                    : Optional.empty();
            return new WrittenValue(
                    attribute.holding(marked.orElse(planned.frames()).inline()), List.of(), null, marked.isPresent());
        }
        Payload payload = planned.payload();
        Envelope earlier = sent == null ? null : sent.find(attribute, payload.hash(), payload.type(), "");
        return earlier != null ? stored(attribute, earlier) : write(attribute, place, planned.frames(), payload);
    }

    /** Gives a payload a new part. The table must have been described. */
    public WrittenValue write(ItemAttribute attribute, Place place, Frames frames, Payload payload) {
        DescribedTable table = (DescribedTable) attribute.table();
        NewPart part = stores.newPart(
                table,
                table.backLink(table.keys().storableKeyOf(attribute.row()), attribute.name()),
                place,
                engine.settings().newPartId(blobBytes),
                frames.stored(),
                payload.hash());
        return new WrittenValue(attribute.holding(frames.envelope(part.pointer())), List.of(part), null);
    }

    /** Whether the blob is the attribute's own, and stays where it is. One supplied afresh may be meant as a repair. */
    public boolean keeps(ItemAttribute attribute, BlobHandle blob) {
        return kept != null
                && blob.content() instanceof StoredContent own
                && mayBeHeld(attribute.name(), own.value().envelope())
                && attribute.table().keys().isWellFormed(attribute.row())
                && own.belongsTo(attribute.table(), attribute.key(), attribute.name());
    }

    /**
     * Makes a blob's envelope. That needs its hash, so a blob is uploaded here and not with the other parts. Its table must
     * have been described unless this writer {@link #keeps} it.
     */
    public Task<WrittenValue> write(ItemAttribute attribute, BlobHandle blob) {
        Envelope uploaded = uploads.get(attribute.slot(Slot.Topic.PARTS_SEEN));
        if (uploaded != null) {
            return Task.of(stored(attribute, firstSent(attribute, blob, uploaded)));
        } else if (kept != null && keeps(attribute, blob)) {
            return putBack(
                    kept, attribute, ((StoredContent) blob.content()).value().envelope());
        }
        return sentBefore(attribute, blob.content())
                .then(earlier -> earlier.map(Task::of).orElseGet(() -> upload(attribute, blob)))
                .map(envelope -> stored(attribute, envelope));
    }

    /**
     * Stores the new parts of these values.
     *
     * @return false if the values have to be written again first, because the parts of a transaction's earlier sending are
     *     lost, or because another sending has stored its own meanwhile
     */
    public Task<Boolean> store(List<WrittenValue> values) {
        List<ItemAttribute> outOfRow = new ArrayList<>(0);
        for (WrittenValue each : values) {
            if (!each.value().envelope().parts().isEmpty()) {
                outOfRow.add(ItemAttribute.of(each.value()));
            }
        }
        return outOfRow.isEmpty()
                ? storeParts(values)
                : requireUnencrypted(outOfRow).then(plain -> storeParts(values));
    }

    /** Every part and every blob passes here before it is stored. */
    private Task<Unit> requireUnencrypted(List<ItemAttribute> outOfRow) {
        Table first = outOfRow.get(0).table();
        GetItemRequest ownRow = GetItemRequest.builder()
                .tableName(first.id())
                .key(first.keys().select(outOfRow.get(0).row()))
                .build();
        return stores.dynamo().encryption(ownRow).map(encryption -> {
            for (ItemAttribute each : outOfRow) {
                if (encryption.covers(each.table().name(), each.name())) {
                    throw new ConfigurationException("Attribute " + Printable.quote(each.name()) + " of "
                            + each.table().describe(each.row())
                            + " would leave its row as plaintext, because the Database Encryption SDK's interceptor"
                            + " encrypts only the row. Make the attribute @Compressed, or encrypt the item with a"
                            + " DynamoDbItemEncryptor and write the result through a client without the interceptor.");
                }
            }
            return Unit.UNIT;
        });
    }

    private Task<Boolean> storeParts(List<WrittenValue> values) {
        List<NewPart> parts =
                values.stream().flatMap(value -> value.parts().stream()).toList();
        Task<Unit> storing = parts.isEmpty() ? Task.unit() : Task.defer(() -> stores.store(parts));
        TokenPointers token = sent;
        if (token == null) {
            return storing.map(done -> true);
        }
        List<WrittenValue> leased = values.stream()
                .filter(value -> value.isStamped()
                        ? token.hashes().containsKey(value.value().envelope())
                        : !value.leased().isEmpty())
                .toList();
        List<PackedValue> takenOver = leased.stream()
                .filter(value -> value.parts().isEmpty())
                .map(WrittenValue::value)
                .filter(value -> !uploads.containsValue(value.envelope()))
                .toList();
        // Part rows are downloaded, so few values are looked for at once.
        return Task.each(
                        takenOver,
                        Math.min(Task.cores(), engine.settings().concurrency()),
                        value -> requireParts(value)
                                .map(found -> true)
                                .recover(UnreadableValueException.class, lost -> {
                                    token.forget(value);
                                    return Task.of(false);
                                }))
                .then(found -> found.contains(false)
                        ? Task.of(false)
                        : storing.map(done -> token.claim(
                                leased.stream().map(WrittenValue::value).toList())));
    }

    /**
     * A handle has no bytes of its own to store again, so it can repair nothing. If its object is lost, the write fails
     * and does not pass for a repair.
     */
    private Task<WrittenValue> putBack(KeptPointers pointers, ItemAttribute attribute, Envelope envelope) {
        WrittenValue pinned = new WrittenValue(attribute.holding(envelope), List.of(), envelope);
        return envelope.equals(pointers.trusted(attribute))
                ? Task.of(pinned)
                : requireParts(pinned.value()).map(found -> {
                    pointers.saw(pinned.value());
                    return pinned;
                });
    }

    private Task<Optional<Envelope>> sentBefore(ItemAttribute attribute, Content content) {
        TokenPointers token = sent;
        if (token == null || !content.isRepeatable()) {
            return Task.of(Optional.empty());
        }
        return content.head()
                .then(head -> content.hash()
                        .map(Task::of)
                        .orElseGet(() -> Chunks.hashOf(content))
                        .map(hash ->
                                Optional.ofNullable(token.find(attribute, hash, ValueType.B, head.contentType()))));
    }

    /** A stream's hash is known only after its upload, so only then can a transaction tell that it is a repeat. */
    private Envelope firstSent(ItemAttribute attribute, BlobHandle blob, Envelope uploaded) {
        Pointer own = uploaded.parts().get(0);
        Envelope chosen = Objects.requireNonNullElse(
                sent == null ? null : sent.find(attribute, own.hash(), ValueType.B, own.contentType()), uploaded);
        blob.committingAs(StoredContent.of(attribute.holding(chosen), engine.settings()));
        return chosen;
    }

    private Task<Envelope> upload(ItemAttribute attribute, BlobHandle blob) {
        if (engine.settings().readOnly()) {
            throw new RequestRefusedException(
                    "Attribute " + Printable.quote(attribute.name()) + " of "
                            + attribute.table().describe(attribute.row())
                            + " is a blob that would have to be stored, and this client is read-only. Write it with one that is not.");
        }
        return store(attribute, blob);
    }

    /** Gives a blob a new object, even on a read-only client, which may still migrate. The table must have been described. */
    public Task<WrittenValue> copy(ItemAttribute attribute, BlobHandle blob) {
        return store(attribute, blob).map(envelope -> stored(attribute, envelope));
    }

    private Task<Envelope> store(ItemAttribute attribute, BlobHandle blob) {
        DescribedTable table = (DescribedTable) attribute.table();
        return requireUnencrypted(List.of(attribute))
                .then(plain -> BlobUpload.store(
                        engine.settings(),
                        table,
                        table.keys().storableKeyOf(attribute.row()),
                        attribute.name(),
                        blob,
                        blobBytes))
                .map(envelope -> {
                    uploads.put(attribute.slot(Slot.Topic.PARTS_SEEN), envelope);
                    return envelope;
                });
    }

    private Task<Unit> requireParts(PackedValue value) {
        return Task.defer(() -> stores.requireParts(value));
    }

    private static WrittenValue stored(ItemAttribute attribute, Envelope envelope) {
        return new WrittenValue(attribute.holding(envelope), List.of(), null);
    }
}
