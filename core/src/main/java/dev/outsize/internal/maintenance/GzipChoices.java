package dev.outsize.internal.maintenance;

import dev.outsize.ConfigurationException;
import dev.outsize.RequestRefusedException;
import dev.outsize.internal.foreign.ForeignValues;
import dev.outsize.internal.format.Envelope;
import dev.outsize.internal.format.Printable;
import dev.outsize.internal.format.ValueType;
import dev.outsize.internal.table.ForeignForm;
import dev.outsize.internal.table.Table;
import dev.outsize.maintenance.Gzip;
import java.util.Map;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;

/** Decides whether the gzip that a migration meets is a converter's or the value, and refuses to guess. */
record GzipChoices(Map<String, ForeignForm> foreign, Map<String, Gzip> chosen) {
    private static final ForeignForm TEXT = new ForeignForm.Gzipped(true);
    private static final ForeignForm BYTES = new ForeignForm.Gzipped(false);

    GzipChoices {
        chosen = Map.copyOf(chosen);
        chosen.forEach((attribute, choice) -> {
            if (choice == Gzip.UNZIP_PACKED && !(foreign.get(attribute) instanceof ForeignForm.Gzipped)) {
                throw new ConfigurationException("To unzip the packed values of attribute " + Printable.quote(attribute)
                        + ", say with readGzipped what they hold.");
            }
        });
    }

    /** Whether the value may be a converter's gzip that was packed as it was. */
    boolean mayBeInside(String attribute, Envelope envelope) {
        ForeignForm form = foreign.get(attribute);
        return envelope.type() == ValueType.B
                && (TEXT.equals(form) || (BYTES.equals(form) && chosen.get(attribute) != Gzip.KEEP));
    }

    /** Whether the content of a value that {@link #mayBeInside} is the converter's gzip. */
    boolean isConverters(Table table, Map<String, AttributeValue> row, String attribute, AttributeValue content) {
        if (!ForeignValues.isGzip(content)) {
            return false;
        } else if (TEXT.equals(foreign.get(attribute)) || chosen.get(attribute) == Gzip.UNZIP_PACKED) {
            return true;
        }
        throw refusal(
                table,
                row,
                attribute,
                "is packed, and holds gzip. If that is a converter's, which was packed by mistake, give the migration"
                        + " Gzip.UNZIP_PACKED.");
    }

    /** Refuses a plain value whose gzip nobody has accounted for. */
    void requireKnown(Table table, Map<String, AttributeValue> row, String attribute) {
        AttributeValue stored = row.get(attribute);
        if (stored != null
                && ForeignValues.isGzip(stored)
                && !table.isForeign(attribute, stored)
                && chosen.get(attribute) != Gzip.KEEP) {
            throw refusal(table, row, attribute, "holds gzip. If a converter made it, say so with readGzipped.");
        }
    }

    private static RequestRefusedException refusal(
            Table table, Map<String, AttributeValue> row, String attribute, String problem) {
        return new RequestRefusedException("Attribute " + Printable.quote(attribute) + " of " + table.describe(row)
                + " " + problem + " If it is the value itself, give the migration Gzip.KEEP.");
    }
}
