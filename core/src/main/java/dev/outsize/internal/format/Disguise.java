package dev.outsize.internal.format;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.outsize.Place;
import java.io.ByteArrayOutputStream;
import java.util.Base64;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;

/**
 * Recognises an envelope that a client without Outsize read, and wrote back in another encoding: in Base64 any number of
 * times, as a list or map of numbers, or both.
 *
 * <p>Users' own values may be stored plain however much they start like one of these. So only a whole envelope whose
 * checksum holds counts.
 */
public final class Disguise {
    /** The characters that the magic takes in Base64. They depend on no later byte, in any layer. */
    private static final int OPENING = Envelope.MAGIC_TEXT.length();

    private static final Set<String> OPENINGS = openings();

    /** Every attribute of every row is tested, and nearly all are ruled out by their first byte. */
    private static final boolean[] MAY_START = firstBytes();

    private static final int NO_BYTE = -1;

    private Disguise() {}

    /** The envelope that a value is in disguise. Empty for one that has the magic itself, as bytes or as a string. */
    public static Optional<Envelope> unmask(AttributeValue value) {
        int first = byteAt(value, 0);
        if (first == NO_BYTE || !MAY_START[first] || Envelope.hasMagic(value)) {
            return Optional.empty();
        }
        byte[] start = bytesOf(value, OPENING);
        if (!Envelope.hasMagic(start) && !isInBase64(start)) {
            return Optional.empty();
        }
        try {
            byte[] bytes = bytesOf(value, Integer.MAX_VALUE);
            while (isInBase64(bytes)) {
                bytes = Base64.getMimeDecoder().decode(bytes);
            }
            return Envelope.hasMagic(bytes) ? Optional.of(Envelope.parse(bytes)) : Optional.empty();
        } catch (IllegalArgumentException | FormatException usersOwn) {
            return Optional.empty();
        }
    }

    /**
     * Whether a value is an encoded pointer of another table, which an audit table, say, holds on purpose.
     *
     * @param readable says whether this table may read the parts of the one with that name
     * @param hasRule whether the attribute is one that gets packed. Part rows keep their first table's name after a
     *     restore, so for them the name alone proves nothing.
     */
    public static boolean isCopy(AttributeValue value, Predicate<String> readable, boolean hasRule) {
        Optional<Envelope> envelope = unmask(value);
        return envelope.isPresent()
                && envelope.get().parts().stream()
                        .anyMatch(
                                part -> !readable.test(part.table()) && !(hasRule && part.place() == Place.PART_ROWS));
    }

    private static boolean isInBase64(byte[] bytes) {
        return bytes.length >= OPENING && OPENINGS.contains(new String(bytes, 0, OPENING, ISO_8859_1));
    }

    private static byte[] bytesOf(AttributeValue value, int limit) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        for (int i = 0, next; i < limit && (next = byteAt(value, i)) != NO_BYTE; i++) {
            bytes.write(next);
        }
        return bytes.toByteArray();
    }

    /** In JavaScript's JSON, a {@code Buffer} has its bytes under {@code data}, and a {@code Uint8Array} by index. */
    private static int byteAt(AttributeValue value, int index) {
        if (value.s() != null) {
            return index < value.s().length() && value.s().charAt(index) < 0x80
                    ? value.s().charAt(index)
                    : NO_BYTE;
        } else if (value.b() != null) {
            byte[] bytes = value.b().asByteArrayUnsafe();
            return index < bytes.length ? bytes[index] & 0xff : NO_BYTE;
        } else if (value.hasM()) {
            AttributeValue data = value.m().get("data");
            return data != null && data.hasL()
                    ? byteAt(data, index)
                    : byteOf(value.m().get(index == 0 ? "0" : Integer.toString(index)));
        }
        return index < value.l().size() ? byteOf(value.l().get(index)) : NO_BYTE;
    }

    /** Java's bytes are signed, and other languages' are not. */
    private static int byteOf(@Nullable AttributeValue number) {
        try {
            double value = number == null || number.n() == null ? Double.NaN : Double.parseDouble(number.n());
            return value >= Byte.MIN_VALUE && value <= 0xff && value == (int) value ? (int) value & 0xff : NO_BYTE;
        } catch (NumberFormatException invalid) {
            return NO_BYTE;
        }
    }

    /** Repeated Base64 converges on one opening, so these few cover any number of layers. */
    private static Set<String> openings() {
        Set<String> openings = new HashSet<>();
        String opening = Envelope.MAGIC_TEXT;
        while (openings.add(opening)) {
            opening = Base64.getEncoder()
                    .encodeToString(opening.getBytes(ISO_8859_1))
                    .substring(0, OPENING);
        }
        return openings;
    }

    private static boolean[] firstBytes() {
        boolean[] first = new boolean[0x100];
        first[byteAt(Envelope.PREFIX, 0)] = true;
        for (String opening : OPENINGS) {
            first[opening.charAt(0)] = true;
        }
        return first;
    }
}
