package dev.outsize.transfer.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.stream.JsonWriter;
import dev.outsize.internal.format.Numbers;
import java.io.BufferedOutputStream;
import java.io.BufferedWriter;
import java.io.FilterWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.util.Arrays;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.zip.GZIPOutputStream;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.SdkBytes;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;

/** Writes items as JSON Lines. No line is ever held in memory whole. */
public final class ItemLines {
    /** A multiple of three, so that the Base64 of the pieces is that of the whole. */
    private static final int BASE64_PIECE = 3 << 14;

    public enum Format {
        PLAIN,
        DYNAMODB
    }

    private interface Element<T> {
        void write(T value) throws IOException;
    }

    private final OutputStream target;
    private final Format format;
    private final boolean gzip;
    private @Nullable Writer text;

    public ItemLines(OutputStream target, Format format, boolean gzip) {
        this.target = target;
        this.format = format;
        this.gzip = gzip;
    }

    public void item(Map<String, AttributeValue> item) {
        line(line -> {
            if (format == Format.PLAIN) {
                line.map(item);
            } else {
                line.object(Map.of("Item", item), line::map);
            }
        });
    }

    /** Writes a record of an incremental export, whose sections keep DynamoDB's names, or of a backup. */
    void change(Map<String, Map<String, AttributeValue>> sections) {
        line(line -> line.object(sections, line::map));
    }

    /**
     * Makes all that was written so far a valid file. With gzip this ends a member, and the next line starts another. Only
     * this writes gzip's trailer, so the stream of a failed run does not pass for a whole one.
     */
    public void finish() throws IOException {
        text().close();
        text = null;
    }

    private void line(Element<Line> content) {
        try {
            content.write(new Line(text()));
            text().write('\n');
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private Writer text() throws IOException {
        if (text == null) {
            OutputStream keptOpen = new BufferedOutputStream(target, 1 << 16) {
                @Override
                public void close() throws IOException {
                    flush();
                }
            };
            text = new BufferedWriter(
                    new OutputStreamWriter(gzip ? new GZIPOutputStream(keptOpen, 1 << 16) : keptOpen, UTF_8));
        }
        return text;
    }

    /** Escapes half a surrogate pair, which UTF-8 can't hold and its encoder would turn into a question mark. */
    private static final class LoneSurrogates extends FilterWriter {
        LoneSurrogates(Writer out) {
            super(out);
        }

        /** The JSON writer passes names and strings to this method. It never cuts one inside a surrogate pair. */
        @Override
        public void write(String text, int offset, int length) throws IOException {
            int from = offset;
            int end = offset + length;
            for (int at = offset; at < end; at++) {
                char c = text.charAt(at);
                if (!Character.isSurrogate(c)) {
                    continue;
                }
                if (at + 1 < end && Character.isSurrogatePair(c, text.charAt(at + 1))) {
                    at++;
                } else {
                    out.write(text, from, at - from);
                    out.write("\\u" + HexFormat.of().toHexDigits(c));
                    from = at + 1;
                }
            }
            out.write(text, from, end - from);
        }
    }

    private final class Line {
        private final Writer out;
        private final JsonWriter json;

        Line(Writer out) {
            this.out = out;
            this.json = new JsonWriter(new LoneSurrogates(out));
        }

        void map(Map<String, AttributeValue> attributes) throws IOException {
            object(attributes, this::value);
        }

        <T> void object(Map<String, T> fields, Element<T> element) throws IOException {
            json.beginObject();
            for (Map.Entry<String, T> field : new TreeMap<>(fields).entrySet()) {
                json.name(field.getKey());
                element.write(field.getValue());
            }
            json.endObject();
        }

        private void value(AttributeValue value) throws IOException {
            if (format == Format.DYNAMODB) {
                json.beginObject()
                        .name(
                                value.type() == AttributeValue.Type.NUL
                                        ? "NULL"
                                        : value.type().name());
            }
            switch (value.type()) {
                case S -> json.value(value.s());
                case N -> number(value.n());
                case B -> binary(value.b());
                case SS -> array(value.ss(), json::value);
                case NS -> array(value.ns(), this::number);
                case BS -> array(value.bs(), this::binary);
                case L -> array(value.l(), this::value);
                case M -> map(value.m());
                case BOOL -> json.value(value.bool());
                case NUL -> json.jsonValue(format == Format.PLAIN ? "null" : "true");
                case UNKNOWN_TO_SDK_VERSION ->
                    throw new IllegalStateException("A value has a type unknown to the SDK.");
            }
            if (format == Format.DYNAMODB) {
                json.endObject();
            }
        }

        private <T> void array(List<T> values, Element<T> element) throws IOException {
            json.beginArray();
            for (T value : values) {
                element.write(value);
            }
            json.endArray();
        }

        private void number(String number) throws IOException {
            String digits = Numbers.normalise(number);
            json.jsonValue(format == Format.PLAIN ? digits : '"' + digits + '"');
        }

        private void binary(SdkBytes value) throws IOException {
            byte[] bytes = value.asByteArrayUnsafe();
            json.jsonValue("\"");
            for (int from = 0; from < bytes.length; from += BASE64_PIECE) {
                out.write(Base64.getEncoder()
                        .encodeToString(Arrays.copyOfRange(bytes, from, Math.min(bytes.length, from + BASE64_PIECE))));
            }
            out.write('"');
        }
    }
}
