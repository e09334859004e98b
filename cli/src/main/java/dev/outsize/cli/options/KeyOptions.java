package dev.outsize.cli.options;

import dev.outsize.cli.output.Failure;
import dev.outsize.cli.output.Json;
import java.math.BigDecimal;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import software.amazon.awssdk.core.SdkBytes;
import software.amazon.awssdk.services.dynamodb.model.AttributeDefinition;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.KeyType;
import software.amazon.awssdk.services.dynamodb.model.TableDescription;

/** An item's key as plain text, typed by the table's description. */
public final class KeyOptions {
    private static final Pattern STRAY = Pattern.compile("^[\\p{Z}\\p{Cc}\\p{Cf}\"']|[\\p{Z}\\p{Cc}\\p{Cf}\"']\\z");

    @Option(
            names = "--partition-key",
            paramLabel = "VALUE",
            order = 2,
            description = "Text, a number, or Base64 for a binary key.")
    @Nullable
    public String partition;

    @Option(names = "--sort-key", paramLabel = "VALUE", order = 3, description = "Likewise, if the table has one.")
    @Nullable
    public String sort;

    public static KeyOptions of(String partition, @Nullable String sort) {
        KeyOptions key = new KeyOptions();
        key.partition = partition;
        key.sort = sort;
        return key;
    }

    public Map<String, AttributeValue> ofPartition(TableDescription table) {
        AttributeDefinition key = definition(table, KeyType.HASH).orElseThrow();
        return Map.of(key.attributeName(), typed("--partition-key", partition, key));
    }

    public Map<String, AttributeValue> ofItem(TableDescription table) {
        Map<String, AttributeValue> key = new LinkedHashMap<>(ofPartition(table));
        Optional<AttributeDefinition> sortKey = definition(table, KeyType.RANGE);
        if (sortKey.isEmpty() && sort != null) {
            throw Failure.usage("Table " + Json.quote(table.tableName()) + " has no sort key. Leave out --sort-key.");
        }
        sortKey.ifPresent(found -> key.put(found.attributeName(), typed("--sort-key", sort, found)));
        return key;
    }

    /** A hint for a key that matched nothing and has stray characters from a paste or a line ending. Such a key is not
     * refused, because a real key may have them too. */
    public Optional<String> likelyMistake() {
        return strayCharacter("--partition-key", partition).or(() -> strayCharacter("--sort-key", sort));
    }

    private static Optional<String> strayCharacter(String flag, @Nullable String text) {
        return Optional.ofNullable(text)
                .map(STRAY::matcher)
                .filter(Matcher::find)
                .map(found -> {
                    int stray = found.group().codePointAt(0);
                    return String.format(
                            Locale.ROOT,
                            "%s %s with U+%04X, %s. Remove it, unless it is part of the key.",
                            flag,
                            found.start() == 0 ? "starts" : "ends",
                            stray,
                            stray == 0xFEFF
                                    ? "a byte order mark"
                                    : Character.getName(stray).toLowerCase(Locale.ROOT));
                });
    }

    private static Optional<AttributeDefinition> definition(TableDescription table, KeyType type) {
        return table.keySchema().stream()
                .filter(key -> key.keyType() == type)
                .flatMap(key -> table.attributeDefinitions().stream()
                        .filter(attribute -> attribute.attributeName().equals(key.attributeName())))
                .findFirst();
    }

    private static AttributeValue typed(String flag, @Nullable String text, AttributeDefinition key) {
        String name = Json.quote(key.attributeName());
        if (text == null || text.isEmpty()) {
            throw Failure.usage("Give " + flag + ", for the table's key " + name + ".");
        }
        // Java puts U+FFFD for each byte that the locale can't decode, which would name another item.
        if (text.contains("\uFFFD") && !"UTF-8".equals(System.getProperty("native.encoding"))) {
            throw Failure.usage(flag + " has characters that this locale can't pass on. Set LC_ALL=C.UTF-8.");
        }
        String type = key.attributeTypeAsString();
        try {
            return switch (type) {
                case "N" -> AttributeValue.fromN(new BigDecimal(text).toString());
                case "B" ->
                    AttributeValue.fromB(
                            SdkBytes.fromByteArray(Base64.getDecoder().decode(text)));
                default -> AttributeValue.fromS(text);
            };
        } catch (IllegalArgumentException e) {
            throw Failure.usage(flag + " is " + Json.quote(text) + ", but the key " + name
                    + (type.equals("N") ? " is a number." : " is binary: give it in Base64."));
        }
    }
}
