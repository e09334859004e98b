package dev.outsize.internal.maintenance;

import dev.outsize.internal.blob.Content;
import dev.outsize.internal.format.Sha256;
import dev.outsize.internal.task.Task;
import dev.outsize.internal.transport.BlobBucket;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;

/**
 * A blob's bytes, wherever a source has them. A writer takes them for nobody's, so it always stores its own copy.
 *
 * @param verifier is given the hash of what was read, and fails if that is wrong
 */
public record BlobContent(
        BlobBucket.Head known, Sha256 sha256, BiFunction<Long, Integer, Task<byte[]>> ranges, Consumer<Sha256> verifier)
        implements Content {
    public static final Set<String> DESCRIPTION = Set.of("location", "contentType", "size", "sha256");

    /** How a line of an export shows it. */
    public AttributeValue describedAt(String location) {
        return AttributeValue.fromM(Map.of(
                "location",
                AttributeValue.fromS(location),
                "contentType",
                AttributeValue.fromS(known.contentType()),
                "size",
                AttributeValue.fromN(Long.toString(known.size())),
                "sha256",
                AttributeValue.fromS(sha256.hex())));
    }

    @Override
    public Task<BlobBucket.Head> head() {
        return Task.of(known);
    }

    @Override
    public Task<byte[]> read(long offset, int length) {
        return length == 0 ? Task.of(new byte[0]) : ranges.apply(offset, length);
    }

    @Override
    public void check(Sha256 found) {
        verifier.accept(found);
    }
}
