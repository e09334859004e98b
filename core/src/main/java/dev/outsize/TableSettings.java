package dev.outsize;

import static java.util.Objects.requireNonNull;

import dev.outsize.internal.format.Pointer;
import dev.outsize.internal.format.Printable;
import dev.outsize.internal.table.ForeignForm;
import dev.outsize.internal.table.Packing;
import dev.outsize.internal.table.Rules;
import dev.outsize.internal.table.Settings;
import dev.outsize.internal.table.TableOptions;
import dev.outsize.internal.transport.TableNames;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.enhanced.dynamodb.AttributeValueType;
import software.amazon.awssdk.enhanced.dynamodb.TableSchema;

/** One table's settings, as given to {@link OutsizeBuilder#table}. Each method refuses a bad value at once. */
public final class TableSettings {
    private static final int MIN_PART_SIZE = 1024;

    private final List<TableSchema<?>> schemas = new ArrayList<>();
    private final Set<String> readablePartsOf = new HashSet<>();
    private final Map<String, ForeignForm> foreign = new HashMap<>();
    private Rules rules = Rules.NONE;
    private int rowTarget = TableOptions.DEFAULT_ROW_TARGET;
    private int partSize = 256 * 1024;
    private @Nullable String partsTable;
    private boolean indexCostAccepted;
    private boolean strictExpressions;

    TableSettings() {}

    /**
     * Gives a top-level attribute a rule. Use the name under which it is stored. The rule takes the place of any annotation
     * on that attribute, so it settles a disagreement between classes. It cannot turn a {@link Blob} into another kind of
     * value, or the reverse.
     */
    public TableSettings rule(String attribute, Rule rule) {
        rules = rules.and(Rules.of(requireNonNull(attribute, "attribute"), rule.packing()));
        return this;
    }

    /**
     * As {@link Large} on a class: every attribute with no rule of its own may be packed, in a row over the target. This
     * takes the place of that annotation on the table's classes.
     */
    public TableSettings largeByDefault() {
        rules = rules.and(Rules.largeByDefault(Codec.DEFAULT));
        return this;
    }

    /**
     * Stores an item that DynamoDB accepts just as the stock client does. When a write would overflow the row, the values over 4 KB that have no
     * rule move out, as {@linkplain Rule#incremental incremental} values, so that later appends and edits are cheap. They go to the object store if
     * the client has one, and otherwise to part rows. {@link #largeByDefault}, or {@link Large} on a class, takes the place of this.
     */
    public TableSettings packOnOverflow() {
        rules = rules.and(Rules.byDefault(Packing.ON_OVERFLOW));
        return this;
    }

    /**
     * Takes the table's keys and rules from a schema when the client is built, rather than at the first call of {@code
     * table(...)}. A rule that cannot work then fails at start-up, unless only the table's own keys can show that.
     */
    public TableSettings schema(TableSchema<?> schema) {
        schemas.add(requireNonNull(schema, "schema"));
        return this;
    }

    /** The row size, in bytes, above which {@link Large} values move out. The default is 300 KB. */
    public TableSettings rowTarget(int bytes) {
        rowTarget = Settings.inRange("rowTarget", bytes, 0, ItemSize.LIMIT);
        return this;
    }

    /** The size of a part row, in bytes. The default is 256 KB. A multiple of 1,024 wastes no write unit. */
    public TableSettings partSize(int bytes) {
        partSize = Settings.inRange("partSize", bytes, MIN_PART_SIZE, ItemSize.LIMIT);
        return this;
    }

    /**
     * Keeps part rows in a table of their own, given by name or ARN. Many tables can share one, which
     * {@link OutsizeClient#createPartsTable} creates. Readers and the clean-up need the same setting for as long as any
     * item has parts there.
     */
    public TableSettings partsTable(String nameOrArn) {
        if (!Pointer.isTableName(TableNames.nameOf(nameOrArn))) {
            throw new ConfigurationException(
                    "partsTable is " + Printable.quote(nameOrArn) + ". Give a table's name or ARN.");
        }
        partsTable = nameOrArn;
        return this;
    }

    /**
     * Allows part rows in a table where they are costly: one with a local secondary index, which limits a partition to
     * 10 GB, or with an index keyed only on the table's keys, which copies every part.
     */
    public TableSettings acceptIndexCost() {
        indexCostAccepted = true;
        return this;
    }

    /**
     * Refuses an expression that would look inside a packed value, with a {@link PackedAttributeException}, rather than pay
     * for the reads that answer it. For an attribute that has a rule, the refusal comes before any request.
     */
    public TableSettings strictExpressions() {
        strictExpressions = true;
        return this;
    }

    /**
     * Lets items restored or copied from another table read that table's objects and parts-table rows. They still
     * belong to that table, whose clean-up removes them once it no longer needs them itself.
     */
    public TableSettings readPartsOf(String tableName) {
        readablePartsOf.add(TableNames.nameOf(tableName));
        return this;
    }

    /**
     * Also reads values that your own converter stored as gzip. Remove that converter, and give the attribute a rule. The
     * next write stores the value by the rule, except that a read-only client gzips it as before.
     *
     * @param type {@code S} if the gzipped bytes are a string's UTF-8, or {@code B} if they are the value itself
     */
    public TableSettings readGzipped(String attribute, AttributeValueType type) {
        if (type != AttributeValueType.S && type != AttributeValueType.B) {
            throw new ConfigurationException("readGzipped was given type " + type + ". Give S or B.");
        }
        return readForeign(attribute, new ForeignForm.Gzipped(type == AttributeValueType.S));
    }

    /**
     * Also reads SDK v1's {@code S3Link} into a {@link Blob} attribute, with the object store's S3 client. Whoever can write
     * an item chooses what its link names, so links into other buckets than these are refused. The next write copies the
     * object into the store, except that a read-only client keeps the link. Outsize never changes or deletes the original.
     */
    public TableSettings readS3Links(String attribute, String... buckets) {
        if (buckets.length == 0) {
            throw new ConfigurationException("readS3Links was given no bucket. List those that the links may name.");
        }
        return readForeign(attribute, new ForeignForm.S3Link(Set.copyOf(List.of(buckets))));
    }

    private TableSettings readForeign(String attribute, ForeignForm form) {
        ForeignForm earlier = foreign.putIfAbsent(requireNonNull(attribute, "attribute"), form);
        if (earlier != null && !earlier.equals(form)) {
            throw new ConfigurationException("Attribute " + Printable.quote(attribute)
                    + " is to be read in two different old forms. Call readGzipped or readS3Links for it once.");
        }
        return this;
    }

    TableOptions toOptions() {
        return new TableOptions(
                rules,
                List.copyOf(schemas),
                rowTarget,
                partSize,
                partsTable,
                indexCostAccepted,
                strictExpressions,
                Set.copyOf(readablePartsOf),
                Map.copyOf(foreign));
    }
}
