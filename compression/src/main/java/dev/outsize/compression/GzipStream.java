package dev.outsize.compression;

import java.io.InputStream;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.zip.CRC32;
import java.util.zip.DataFormatException;
import java.util.zip.Inflater;
import java.util.zip.ZipException;

/**
 * Inflates gzip from one array straight into another. The JDK's {@code GZIPInputStream} won't do, because it takes a damaged
 * member or other bytes after the first member for the end of the data.
 */
final class GzipStream extends InputStream {
    private static final short MAGIC = (short) 0x8B1F;
    private static final int DEFLATE = 8;
    private static final int HEADER_CHECKSUM = 2;
    private static final int EXTRA = 4;
    private static final int NAME = 8;
    private static final int COMMENT = 16;
    private static final int RESERVED = 0xE0;
    private static final int TIME_AND_PLATFORM_BYTES = 6;

    private final ByteBuffer source;
    private final boolean everyMember;
    private final Inflater inflater = new Inflater(true);
    private final CRC32 checksum = new CRC32();
    private boolean inMember;
    private boolean ended;

    /** Without {@code everyMember}, the stream ends after the first member, and leaves the source's position there. */
    GzipStream(ByteBuffer source, boolean everyMember) {
        this.source = source.order(ByteOrder.LITTLE_ENDIAN);
        this.everyMember = everyMember;
    }

    @Override
    public int read() throws ZipException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
    }

    @Override
    public int read(byte[] target, int offset, int length) throws ZipException {
        if (length == 0) {
            return 0;
        }
        try {
            while (!ended) {
                if (!inMember) {
                    startMember();
                }
                int count = inflater.inflate(target, offset, length);
                if (count > 0) {
                    checksum.update(target, offset, count);
                    return count;
                }
                endMember();
            }
            return -1;
        } catch (BufferUnderflowException cutShort) {
            throw new ZipException("A member is cut short");
        } catch (DataFormatException malformed) {
            throw new ZipException(malformed.getMessage());
        }
    }

    @Override
    public void close() {
        inflater.end();
    }

    private void startMember() throws ZipException {
        require(source.getShort() == MAGIC && source.get() == DEFLATE, "A member has no gzip header");
        int flags = source.get();
        require((flags & RESERVED) == 0, "A member has unknown flags");
        skipBytes(TIME_AND_PLATFORM_BYTES);
        if ((flags & EXTRA) != 0) {
            skipBytes(Short.toUnsignedInt(source.getShort()));
        }
        for (int texts = Integer.bitCount(flags & (NAME | COMMENT)); texts > 0; ) {
            texts -= source.get() == 0 ? 1 : 0;
        }
        if ((flags & HEADER_CHECKSUM) != 0) {
            skipBytes(Short.BYTES);
        }
        checksum.reset();
        inflater.reset();
        inflater.setInput(source);
        inMember = true;
    }

    private void endMember() throws ZipException {
        require(inflater.finished(), "A member is cut short");
        require(source.getInt() == (int) checksum.getValue(), "A member fails its checksum");
        require(source.getInt() == (int) inflater.getBytesWritten(), "A member is not of the length that it gives");
        inMember = false;
        ended = !everyMember || !source.hasRemaining();
    }

    private void skipBytes(int count) throws ZipException {
        require(count <= source.remaining(), "A member is cut short");
        source.position(source.position() + count);
    }

    private static void require(boolean sound, String fault) throws ZipException {
        if (!sound) {
            throw new ZipException(fault);
        }
    }
}
