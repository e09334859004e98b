package dev.outsize.internal.dialect;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.outsize.internal.format.FormatException;
import dev.outsize.internal.format.Invalid;
import dev.outsize.internal.format.ItemKey;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;

/**
 * Where a select goes on.
 *
 * @param query counts the select's queries from zero
 * @param startKey empty at the start of a query
 */
record NextToken(int query, Map<String, AttributeValue> startKey) {
    private static final String PREFIX = "outsize1.";

    static boolean isOurs(@Nullable String text) {
        return text != null && text.startsWith(PREFIX);
    }

    static NextToken parse(@Nullable String text, String statement) {
        if (text == null) {
            return new NextToken(0, Map.of());
        } else if (!text.startsWith(prefix(statement))) {
            throw mismatch();
        }
        try {
            String[] fields = text.substring(prefix(statement).length()).split("\\.", -1);
            Map<String, AttributeValue> key = new LinkedHashMap<>();
            for (int i = 1; i < fields.length; i += 2) {
                key.put(
                        new String(Base64.getUrlDecoder().decode(fields[i]), UTF_8),
                        ItemKey.decode(Base64.getUrlDecoder().decode(fields[i + 1]))
                                .partition());
            }
            return new NextToken(Short.toUnsignedInt(Short.parseShort(fields[0])), key);
        } catch (IllegalArgumentException | IndexOutOfBoundsException | FormatException damaged) {
            throw mismatch();
        }
    }

    String text(String statement) {
        Base64.Encoder encoder = Base64.getUrlEncoder().withoutPadding();
        StringBuilder text = new StringBuilder(prefix(statement)).append(query);
        startKey.forEach((name, value) -> text.append('.')
                .append(encoder.encodeToString(name.getBytes(UTF_8)))
                .append('.')
                .append(encoder.encodeToString(new ItemKey(value, null).encode())));
        return text.toString();
    }

    private static String prefix(String statement) {
        return PREFIX + Integer.toHexString(statement.hashCode()) + ".";
    }

    static Invalid mismatch() {
        return Invalid.request(
                "NextToken does not match request. Send it with the statement that gave it, or start again without one.");
    }
}
