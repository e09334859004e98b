package dev.outsize.cli.export;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.outsize.cli.output.Failure;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.CRC32;
import java.util.zip.CheckedOutputStream;

/**
 * An export's output until it is complete. A checkpoint records the file's length and checksum beside the scan's place. A
 * resumed run cuts off whatever came after that length, so each item is in the file exactly once.
 */
final class PartialFile implements Closeable {
    private final Path path;
    private final FileChannel file;
    private final CRC32 checksum = new CRC32();

    PartialFile(Path path) throws IOException {
        this.path = path;
        this.file = FileChannel.open(path, CREATE, READ, WRITE);
        if (!lock()) {
            file.close();
            throw Failure.usage(
                    "Another export is writing " + path + ". Give each shard its own --output and --checkpoint.");
        }
    }

    Path path() {
        return path;
    }

    long size() throws IOException {
        return file.size();
    }

    /** Reads a range of the file through the open channel. Opening the file a second time would not do, since closing it again drops the lock. */
    InputStream read(long from, long to) {
        return new InputStream() {
            private long position = from;

            @Override
            public int read() throws IOException {
                byte[] one = new byte[1];
                return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
            }

            @Override
            public int read(byte[] into, int offset, int length) throws IOException {
                if (position == to) {
                    return length == 0 ? 0 : -1;
                }
                int count = file.read(ByteBuffer.wrap(into, offset, (int) Math.min(length, to - position)), position);
                if (count < 0) {
                    throw new EOFException(path + " was cut short");
                }
                position += count;
                return count;
            }
        };
    }

    /** Empties the file. */
    void start() throws IOException {
        file.truncate(0);
    }

    /** Goes back to what {@link #save} described, and gives the scan's place at that time. */
    String resume(String saved) throws IOException {
        Matcher place = Pattern.compile("([0-9]{1,18}) ([0-9]{1,10}) (\\S+)").matcher(saved);
        if (!place.matches() || !startsWith(Long.parseLong(place.group(1)), Long.parseLong(place.group(2)))) {
            throw Failure.usage(
                    "The checkpoint does not match " + path + ", which should hold the items exported so far."
                            + " Put that file back, or delete the checkpoint to start again.");
        }
        file.truncate(file.position());
        return place.group(3);
    }

    OutputStream stream() {
        return new CheckedOutputStream(Channels.newOutputStream(file), checksum);
    }

    /** Gives the text for a checkpoint, once all that it covers is on disk. */
    String save(String token) throws IOException {
        sync();
        return file.position() + " " + checksum.getValue() + " " + token;
    }

    void sync() throws IOException {
        file.force(false);
    }

    @Override
    public void close() throws IOException {
        file.close();
    }

    private boolean lock() throws IOException {
        try {
            return file.tryLock() != null;
        } catch (OverlappingFileLockException inThisProcess) {
            return false;
        }
    }

    private boolean startsWith(long length, long expected) throws IOException {
        ByteBuffer buffer = ByteBuffer.allocate(1 << 16);
        while (file.position() < length) {
            if (file.read(buffer.clear().limit((int) Math.min(buffer.capacity(), length - file.position()))) < 0) {
                return false;
            }
            checksum.update(buffer.flip());
        }
        return checksum.getValue() == expected;
    }
}
