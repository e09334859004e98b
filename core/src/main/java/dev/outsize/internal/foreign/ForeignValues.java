package dev.outsize.internal.foreign;

import static java.util.Objects.requireNonNull;

import dev.outsize.UnreadableValueException;
import dev.outsize.UnreadableValueException.Reason;
import dev.outsize.compression.Algorithm;
import dev.outsize.compression.CorruptDataException;
import dev.outsize.compression.GzipMembers;
import dev.outsize.internal.blob.BlobHandle;
import dev.outsize.internal.blob.BlobTokens;
import dev.outsize.internal.blob.Content;
import dev.outsize.internal.format.FormatException;
import dev.outsize.internal.format.Utf8;
import dev.outsize.internal.store.PackedValue;
import dev.outsize.internal.table.ForeignForm;
import dev.outsize.internal.table.Settings;
import dev.outsize.internal.table.Table;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import software.amazon.awssdk.core.SdkBytes;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;

/** Reads the foreign values of some rows, within one allowance of memory for them all. */
public final class ForeignValues {
    private static final int SHORTEST_GZIP = 20;

    private final Settings settings;
    private long allowance;

    public ForeignValues(Settings settings, long allowance) {
        this.settings = settings;
        this.allowance = allowance;
    }

    /** The value that a stored one stands for. It must match the attribute's foreign form. This sends nothing. */
    public AttributeValue read(Table table, Map<String, AttributeValue> row, String attribute, AttributeValue stored) {
        Map<String, AttributeValue> key = table.keys().select(row);
        Function<FormatException, UnreadableValueException> unreadable =
                problem -> PackedValue.unreadable(table, key, attribute, problem);
        ForeignForm form = requireNonNull(table.options().foreign().get(attribute));
        try {
            if (form instanceof ForeignForm.S3Link link) {
                Content content =
                        new LinkedContent(stored, link.buckets(), requireNonNull(settings.bucket()), unreadable);
                return BlobTokens.issue(new BlobHandle(content, settings.runner()));
            }
            byte[] bytes = gunzip(stored.b());
            return ((ForeignForm.Gzipped) form).text()
                    ? AttributeValue.fromS(Utf8.decode(bytes, 0, bytes.length))
                    : AttributeValue.fromB(SdkBytes.fromByteArrayUnsafe(bytes));
        } catch (FormatException problem) {
            throw unreadable.apply(problem);
        }
    }

    /** Whether a value starts as gzip does: with the magic, the one method, and no reserved flag. */
    public static boolean isGzip(AttributeValue value) {
        byte[] bytes = value.b() == null ? new byte[0] : value.b().asByteArrayUnsafe();
        return bytes.length >= SHORTEST_GZIP && (ByteBuffer.wrap(bytes).getInt() & 0xFFFFFFE0) == 0x1F8B0800;
    }

    /**
     * What an envelope's content stands for. Gzip where text belongs is the converter's, which a writer without the
     * setting has packed. Where bytes belong it may be the value.
     */
    public AttributeValue unpacked(PackedValue value, AttributeValue content) {
        return value.table().options().foreign().get(value.attribute()) instanceof ForeignForm.Gzipped form
                        && form.text()
                        && isGzip(content)
                ? read(value.table(), value.key(), value.attribute(), content)
                : content;
    }

    /** A value as the user's own converter would have stored it, for a read-only client beside old ones. */
    public static Optional<AttributeValue> writtenBack(ForeignForm form, AttributeValue value) {
        if (BlobTokens.isToken(value)) {
            return BlobTokens.blobOf(value).content() instanceof LinkedContent linked
                    ? Optional.of(linked.link())
                    : Optional.empty();
        }
        boolean text = form.equals(new ForeignForm.Gzipped(true)) && value.s() != null;
        if (!text && !(form.equals(new ForeignForm.Gzipped(false)) && value.b() != null)) {
            return Optional.empty();
        }
        byte[] bytes = text ? Utf8.encode(value.s()) : value.b().asByteArrayUnsafe();
        return Optional.of(AttributeValue.fromB(
                SdkBytes.fromByteArrayUnsafe(Algorithm.GZIP.compressor().compress(bytes, 0, bytes.length))));
    }

    private byte[] gunzip(SdkBytes stored) {
        int most = (int) Math.min(settings.maxItemSize(), allowance);
        try {
            byte[] bytes = GzipMembers.inflate(stored.asByteArrayUnsafe(), most);
            allowance -= bytes.length;
            return bytes;
        } catch (CorruptDataException damaged) {
            throw damaged.overflowed()
                    ? new FormatException(
                            Reason.OVER_MAXIMUM,
                            "The gzipped value inflates past what this client may hold. Raise"
                                    + " maxItemSize on the builder, or read fewer items at once.")
                    : FormatException.corrupt("The value is taken for gzip, but is truncated or damaged");
        }
    }
}
