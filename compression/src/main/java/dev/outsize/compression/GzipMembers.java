package dev.outsize.compression;

import java.io.IOException;
import java.nio.ByteBuffer;

/** Reads gzip that another program wrote, whose length is not known and which may have several members. */
public final class GzipMembers {
    private GzipMembers() {}

    /**
     * The data of every member, in order.
     *
     * @throws CorruptDataException if a member is damaged or cut short, anything else follows the last one, or the data is
     *     longer than {@code most} bytes
     */
    public static byte[] inflate(byte[] source, int most) throws CorruptDataException {
        try (var gzip = new GzipStream(ByteBuffer.wrap(source), true)) {
            byte[] bytes = gzip.readNBytes(most);
            if (gzip.read() != -1) {
                throw CorruptDataException.tooLong(Algorithm.GZIP, most);
            }
            return bytes;
        } catch (IOException e) {
            throw CorruptDataException.malformed(Algorithm.GZIP, e);
        }
    }
}
