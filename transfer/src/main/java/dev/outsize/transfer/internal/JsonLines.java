package dev.outsize.transfer.internal;

import com.google.gson.JsonParseException;
import dev.outsize.ConfigurationException;
import dev.outsize.RequestRefusedException;
import dev.outsize.internal.format.Envelope;
import dev.outsize.internal.format.Printable;
import dev.outsize.internal.maintenance.BlobContent;
import dev.outsize.internal.maintenance.WholeItem;
import dev.outsize.internal.table.TableKeys;
import dev.outsize.transfer.internal.LineReader.Line;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiFunction;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import software.amazon.awssdk.core.SdkBytes;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.ScalarAttributeType;

/** One file of JSON Lines, plain or in DynamoDB's JSON. The place and form of the partition key tell which a line is. */
record JsonLines(
        String location,
        Path file,
        TableKeys keys,
        ExportBuckets buckets,
        TemporaryFolder scratch,
        int longestLine,
        String identity,
        AtomicBoolean warned)
        implements LineWalk.Contents {
    private static final Logger LOG = LoggerFactory.getLogger(JsonLines.class);

    @Override
    public int files() {
        return 1;
    }

    @Override
    public long lines() {
        return 0;
    }

    @Override
    public LineReader open(int only) throws IOException {
        String start;
        try (InputStream in = Files.newInputStream(file)) {
            start = HexFormat.of().formatHex(in.readNBytes(2));
        }
        if (start.equals("fffe") || start.equals("feff")) {
            throw new ConfigurationException(location + " is in UTF-16. Save it as UTF-8.");
        }
        return new LineReader(Files.newInputStream(file), start.equals("1f8b"), longestLine);
    }

    @Override
    public List<WholeItem> read(int only, List<Line> lines) {
        return readEach(location, lines, (text, origin) -> {
            Map<String, AttributeValue> item = parse(text);
            Map<String, BlobContent> blobs = new TreeMap<>();
            item.forEach((attribute, value) -> {
                if (Envelope.ifSound(value).isPresent()) {
                    throw new JsonParseException("Attribute " + Printable.quote(attribute)
                            + " is still packed. Import the whole folder of DynamoDB's export, or a backup");
                } else if (BlobFiles.isDescription(value)
                        && BlobFiles.text(value, "location").startsWith("s3://")) {
                    S3Location object =
                            S3Location.parse(BlobFiles.text(value, "location")).orElseThrow();
                    blobs.put(
                            attribute,
                            BlobFiles.content(value, new Folder.InS3(object.bucket(), "", buckets), object.key()));
                }
            });
            return new WholeItem(item, blobs, Map.of(), origin, List.of());
        });
    }

    static List<WholeItem> readEach(String file, List<Line> lines, BiFunction<String, String, WholeItem> read) {
        return lines.stream()
                .map(line -> {
                    String origin = file + ", line " + line.number();
                    try {
                        return line.fault() == null
                                ? read.apply(line.text(), origin)
                                : WholeItem.bad("BAD_RECORD", origin + " " + line.fault() + ", and was left out.");
                    } catch (JsonParseException
                            | NumberFormatException
                            | RequestRefusedException
                            | ConfigurationException bad) {
                        return WholeItem.bad("BAD_RECORD", origin + " was left out. " + bad.getMessage());
                    }
                })
                .toList();
    }

    private Map<String, AttributeValue> parse(String text) {
        Map<String, AttributeValue> plain = ExportRecord.parsePlain(text);
        AttributeValue key = plain.get(keys.partition());
        if (key != null && key.hasM() && !plain.keySet().equals(Set.of(ExportRecord.ITEM))) {
            return ExportRecord.parse("{\"Item\":" + text + "}", false).section(ExportRecord.ITEM);
        } else if (plain.keySet().equals(Set.of(ExportRecord.ITEM)) && (key == null || key.hasM())) {
            return ExportRecord.parse(text, false).section(ExportRecord.ITEM);
        } else if (key == null) {
            throw new JsonParseException(
                    plain.containsKey(Backup.BLOBS)
                            ? "It is a line of a backup. Import the backup's folder"
                            : plain.containsKey(ExportRecord.KEYS)
                                    ? "It is a change, and not an item"
                                    : "It lacks the table's key " + Printable.quote(keys.partition()));
        }
        if (!warned.getAndSet(true)) {
            LOG.warn(
                    "Plain JSON has no binaries or sets, so they are imported as text and lists. To keep them, export with --format dynamodb or backup.");
        }
        // Only a key's type is known, so any other binary stays the Base64 text that the line has.
        plain.replaceAll((name, value) -> value.s() != null
                        && (name.equals(keys.partition())
                                        ? keys.partitionType()
                                        : name.equals(keys.sort()) ? keys.sortType() : null)
                                == ScalarAttributeType.B
                ? binary(value.s())
                : value);
        return plain;
    }

    private static AttributeValue binary(String base64) {
        try {
            return AttributeValue.fromB(
                    SdkBytes.fromByteArrayUnsafe(Base64.getDecoder().decode(base64)));
        } catch (IllegalArgumentException notBase64) {
            throw new JsonParseException("Its binary key is not in Base64");
        }
    }

    @Override
    public void close() throws IOException {
        scratch.close();
    }
}
