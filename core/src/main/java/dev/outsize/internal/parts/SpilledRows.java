package dev.outsize.internal.parts;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.outsize.internal.format.ItemKey;
import dev.outsize.internal.format.PartRow;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.SdkBytes;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;

/**
 * Part rows in a temporary file, found by key in memory that does not grow with them. The file is a hash table: each entry
 * starts with the position of the one before it in its chain, and only the end of each chain is in memory. Rows are added
 * by one thread, and may then be read by many.
 */
final class SpilledRows implements Closeable {
    private static final int CHAINS = 1 << 20;
    private static final int HEADER = Long.BYTES + 3 * Integer.BYTES;
    private static final long NONE = -1;

    private final FileChannel file;
    private final long[] newest = new long[CHAINS];

    SpilledRows(Path path) throws IOException {
        file = FileChannel.open(path, CREATE_NEW, READ, WRITE, DELETE_ON_CLOSE);
        Arrays.fill(newest, NONE);
    }

    void add(ItemKey key, Map<String, AttributeValue> row) throws IOException {
        byte[] name = key.encode();
        byte[] link = bytes(row.get(PartRow.LINK));
        byte[] data = bytes(row.get(PartRow.DATA));
        ByteBuffer entry = ByteBuffer.allocate(HEADER + name.length + link.length + data.length)
                .putLong(newest[chain(name)])
                .putInt(name.length)
                .putInt(link.length)
                .putInt(data.length)
                .put(name)
                .put(link)
                .put(data)
                .flip();
        newest[chain(name)] = file.position();
        while (entry.hasRemaining()) {
            file.write(entry);
        }
    }

    /** The back-link and data of the row that was added last under this key. */
    Optional<Map<String, AttributeValue>> find(ItemKey key) {
        byte[] name = key.encode();
        for (long at = newest[chain(name)]; at != NONE; ) {
            ByteBuffer header = ByteBuffer.wrap(read(at, HEADER));
            long previous = header.getLong();
            if (Arrays.equals(name, read(at + HEADER, header.getInt()))) {
                byte[] link = read(at + HEADER + name.length, header.getInt());
                byte[] data = read(at + HEADER + name.length + link.length, header.getInt());
                return Optional.of(Map.of(PartRow.LINK, binary(link), PartRow.DATA, binary(data)));
            }
            at = previous;
        }
        return Optional.empty();
    }

    @Override
    public void close() throws IOException {
        file.close();
    }

    private byte[] read(long position, int length) {
        ByteBuffer into = ByteBuffer.wrap(new byte[length]);
        try {
            while (into.hasRemaining()) {
                if (file.read(into, position + into.position()) < 0) {
                    throw new EOFException("The temporary file of part rows was cut short");
                }
            }
            return into.array();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static int chain(byte[] name) {
        return Arrays.hashCode(name) & (CHAINS - 1);
    }

    private static byte[] bytes(@Nullable AttributeValue value) {
        return value == null || value.b() == null ? new byte[0] : value.b().asByteArrayUnsafe();
    }

    private static AttributeValue binary(byte[] bytes) {
        return AttributeValue.fromB(SdkBytes.fromByteArrayUnsafe(bytes));
    }
}
