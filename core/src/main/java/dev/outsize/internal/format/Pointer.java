package dev.outsize.internal.format;

import dev.outsize.ItemSize;
import dev.outsize.Place;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Pattern;

/**
 * Says which parts hold a value. It names no bucket or path, so an item can reach only its own parts.
 *
 * @param chunk the stored bytes in each part row but the last; zero for an object
 * @param hash of the payload
 * @param table the name of the table that wrote the parts
 * @param contentType a blob's; otherwise empty
 */
public record Pointer(
        Place place, PartId id, long storedLength, int chunk, Sha256 hash, String table, String contentType)
        implements Envelope.Body {
    public static final long MAX_BLOB_BYTES = 5L << 40;

    private static final int MAX_CONTENT_TYPE = 255;
    private static final Pattern CONTENT_TYPE = Pattern.compile("[!-~]([ -~]{0," + (MAX_CONTENT_TYPE - 2) + "}[!-~])?");

    /** Bounds the number of rows that a pointer can send a reader after. */
    static final int MIN_CHUNK = 512;

    private static final Pattern TABLE_NAME = Pattern.compile("[A-Za-z0-9_.-]{1,255}");

    /** The place of each of the envelope's forms from 2 on. A blob has a form of its own. */
    private static final List<Place> PLACES = List.of(Place.PART_ROWS, Place.PARTS_TABLE, Place.OBJECTS, Place.OBJECTS);

    private static final int FIRST_FORM = 2;
    static final int BLOB_FORM = 5;

    public Pointer(Place place, PartId id, long storedLength, int chunk, Sha256 hash, String table) {
        this(place, id, storedLength, chunk, hash, table, "");
    }

    public static boolean isContentType(String text) {
        return CONTENT_TYPE.matcher(text).matches();
    }

    /** Two of its lengths may take two bytes more than those of any other pointer. */
    public static int maxBlobEnvelopeSize(String table) {
        return maxEnvelopeSize(table) + 4 + 2 + MAX_CONTENT_TYPE;
    }

    public static boolean isTableName(String name) {
        return TABLE_NAME.matcher(name).matches();
    }

    /** An upper bound on the size of an envelope that points at parts of this table. */
    public static int maxEnvelopeSize(String table) {
        return Envelope.headerSize(Integer.MAX_VALUE) + PartId.BYTES + 5 + 3 + Sha256.BYTES + 2 + table.length();
    }

    static Place placeOf(int form) {
        if (form < FIRST_FORM || form > BLOB_FORM) {
            throw FormatException.unknown("Envelope form " + form);
        }
        return PLACES.get(form - FIRST_FORM);
    }

    int form() {
        return isBlob() ? BLOB_FORM : FIRST_FORM + PLACES.indexOf(place);
    }

    /** Whether the part is an object of the plain bytes, with no frames. */
    public boolean isBlob() {
        return !contentType.isEmpty();
    }

    static Pointer read(ByteReader in, int form) {
        Place place = placeOf(form);
        PartId id = PartId.fromBytes(in.raw(PartId.BYTES));
        long storedLength = in.varint();
        long chunk = in.varint();
        Sha256 hash = Sha256.fromBytes(in.raw(Sha256.BYTES));
        String table = in.text();
        String contentType = form == BLOB_FORM ? in.text() : "";
        if (form == BLOB_FORM && (!isContentType(contentType) || storedLength > MAX_BLOB_BYTES)) {
            throw FormatException.corrupt("The blob has an impossible content type or length");
        }
        return new Pointer(place, id, storedLength, (int) Math.min(chunk, Integer.MAX_VALUE), hash, table, contentType)
                .checked();
    }

    Pointer checked() {
        boolean soundChunk = place == Place.OBJECTS ? chunk == 0 : chunk >= MIN_CHUNK && chunk <= ItemSize.LIMIT;
        if (!soundChunk || !isTableName(table)) {
            throw FormatException.corrupt("The pointer has an impossible part size or table name");
        }
        return this;
    }

    ByteWriter write(ByteWriter out) {
        out.raw(id.bytes()).varint(storedLength).varint(chunk).raw(hash.bytes()).text(table);
        return isBlob() ? out.text(contentType) : out;
    }

    @Override
    public <T> T match(
            Function<Envelope.Inline, T> ifInline, Function<Pointer, T> ifPointer, Function<Manifest, T> ifManifest) {
        return ifPointer.apply(this);
    }

    @Override
    public List<Pointer> parts() {
        return List.of(this);
    }

    public int rows() {
        return Math.toIntExact((storedLength + chunk - 1) / chunk);
    }

    public int lengthOfRow(int index) {
        return (int) Math.min(chunk, storedLength - (long) index * chunk);
    }
}
