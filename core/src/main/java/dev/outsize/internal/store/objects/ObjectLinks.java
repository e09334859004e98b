package dev.outsize.internal.store.objects;

import dev.outsize.CleanupReport.SkipReason;
import dev.outsize.internal.format.BackLink;
import dev.outsize.internal.format.ObjectNames;
import dev.outsize.internal.format.StoredBytes;
import dev.outsize.internal.store.Doubt;
import dev.outsize.internal.store.PartStore;
import dev.outsize.internal.task.Task;
import dev.outsize.internal.transport.Bucket;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Map;
import java.util.Optional;

/** Stores and reads the back-links of objects. One that is too long for metadata is in a sidecar: an object of its own. */
record ObjectLinks(Bucket bucket) {
    /** The metadata for a new object. A sidecar is stored first, so that no object is ever without its back-link. */
    Task<Map<String, String>> store(String name, BackLink link) {
        return link.toMetadata()
                .map(Task::of)
                .orElseGet(() -> bucket.put(
                                name + ObjectNames.SIDECAR_SUFFIX, StoredBytes.of(link.encode()), BackLink.IN_SIDECAR)
                        .map(stored -> BackLink.IN_SIDECAR));
    }

    /** The back-link of an object's current version, or empty if there is no such object. */
    Task<Optional<BackLink>> of(String name) {
        return bucket.metadata(name).then(metadata -> {
            Optional<BackLink> link = metadata.flatMap(BackLink::fromMetadata);
            if (metadata.isEmpty() || link.isPresent()) {
                return Task.of(link);
            }
            byte[] sidecar = new byte[BackLink.MAX_BYTES];
            return bucket.read(name + ObjectNames.SIDECAR_SUFFIX, 0, ByteBuffer.wrap(sidecar))
                    .map(length -> Optional.of(BackLink.decode(Arrays.copyOf(
                            sidecar, (int) Math.min(sidecar.length, length.orElseThrow(PartStore::lostLink))))));
        });
    }

    /** The back-link in a listed version's metadata, or empty if it is in the sidecar. Doubts a version that is gone. */
    Task<Optional<BackLink>> inMetadata(Bucket.Version data) {
        return bucket.metadata(data)
                .map(metadata -> BackLink.fromMetadata(metadata.orElseThrow(() -> new Doubt(SkipReason.ALREADY_GONE))));
    }

    /** The back-link in a listed version of a sidecar. Doubts one that is gone or has an impossible length. */
    Task<BackLink> inSidecar(Bucket.Version sidecar) {
        return Task.defer(() -> {
            Doubt.unless(sidecar.size() > 0 && sidecar.size() <= BackLink.MAX_BYTES, SkipReason.BAD_BACK_LINK);
            byte[] bytes = new byte[(int) sidecar.size()];
            return bucket.read(sidecar, ByteBuffer.wrap(bytes)).map(length -> {
                Doubt.unless(length.isPresent(), SkipReason.ALREADY_GONE);
                Doubt.unless(length.getAsLong() == bytes.length, SkipReason.BAD_BACK_LINK);
                return BackLink.decode(bytes);
            });
        });
    }
}
