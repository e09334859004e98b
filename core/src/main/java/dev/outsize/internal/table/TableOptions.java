package dev.outsize.internal.table;

import dev.outsize.ConfigurationException;
import dev.outsize.internal.format.Printable;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.enhanced.dynamodb.TableSchema;

/** One table's settings. {@code TableSettings} says what each means. */
public record TableOptions(
        Rules rules,
        List<TableSchema<?>> schemas,
        int rowTarget,
        int partSize,
        @Nullable String partsTable,
        boolean indexCostAccepted,
        boolean strictExpressions,
        Set<String> readablePartsOf,
        Map<String, ForeignForm> foreign) {
    public static final int DEFAULT_ROW_TARGET = 300 << 10;

    /** Without its rule, expressions would look into a foreign value. A schema may bring the rule, so this comes late. */
    public void requireRulesForForeign(String table, Rules known) {
        foreign.forEach((attribute, form) -> {
            boolean link = form instanceof ForeignForm.S3Link;
            if (!known.byAttribute().containsKey(attribute) || known.isBlob(attribute) != link) {
                throw new ConfigurationException("Attribute " + Printable.quote(attribute) + " of table "
                        + Printable.quote(table) + " is read with "
                        + (link
                                ? "readS3Links, so it must be a Blob."
                                : "readGzipped, so it needs @Compressed, @Split, @Offloaded or @Large."));
            }
        });
    }

    public TableOptions withRowTarget(int bytes) {
        return new TableOptions(
                rules,
                schemas,
                bytes,
                partSize,
                partsTable,
                indexCostAccepted,
                strictExpressions,
                readablePartsOf,
                foreign);
    }

    public TableOptions readingPartsOf(String table) {
        return new TableOptions(
                rules,
                schemas,
                rowTarget,
                partSize,
                partsTable,
                indexCostAccepted,
                strictExpressions,
                Set.of(table),
                foreign);
    }
}
