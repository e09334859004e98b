package dev.outsize.internal.store.objects;

import dev.outsize.OutsizeException;
import dev.outsize.internal.format.BackLink;
import dev.outsize.internal.format.FormatException;
import dev.outsize.internal.format.Printable;
import dev.outsize.internal.store.Doubt;
import dev.outsize.internal.store.Spared;
import dev.outsize.internal.task.Task;
import dev.outsize.internal.transport.Bucket;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Removes the objects below a folder for good. Folders go by the table's name alone, so a table of that name in another
 * account or Region may have objects there too, and those stay.
 */
record ObjectEraser(Bucket bucket, Spared spared, int concurrency) {

    /** The number removed. Uploads go first, so that none can become an object behind the listing of versions. */
    Task<Long> erase(String folder) {
        Set<String> others = ConcurrentHashMap.newKeySet();
        Function<List<Bucket.Version>, Task<Long>> findOthers = versions -> Task.each(
                        versions,
                        concurrency,
                        version -> isOthers(version).map(foreign -> foreign && others.add(partOf(version.name()))))
                .map(checked -> 0L);
        Function<List<Bucket.Version>, Task<Long>> deleteOwn = versions -> delete(versions.stream()
                .filter(version -> !others.contains(partOf(version.name())))
                .toList());
        return abortUploads(folder, null)
                .then(aborted -> eachPage(folder, null, findOthers)
                        .then(listed -> eachPage(folder, null, deleteOwn))
                        .map(deleted -> aborted + deleted));
    }

    private Task<Long> abortUploads(String folder, Bucket.@Nullable Cursor after) {
        return bucket.uploads(folder, after)
                .then(page -> (page.next() == null ? Task.of(0L) : abortUploads(folder, page.next()))
                        .then(later -> Task.each(
                                        notKept(page.entries(), Bucket.Upload::name), concurrency, bucket::abort)
                                .map(here -> here.size() + later)));
    }

    private Task<Boolean> isOthers(Bucket.Version version) {
        ObjectName name = ObjectName.parse(version.name()).orElse(null);
        if (version.state() == Bucket.State.DELETE_MARKER || name == null || !(name.isData() || name.isSidecar())) {
            return Task.of(false);
        }
        ObjectLinks links = new ObjectLinks(bucket);
        Task<Optional<BackLink>> link =
                name.isSidecar() ? links.inSidecar(version).map(Optional::of) : links.inMetadata(version);
        // An object that nobody can be shown to own is under the erased key, and goes.
        return link.map(found -> found.filter(spared::spares).isPresent())
                .recover(FormatException.class, damaged -> Task.of(false))
                .recover(Doubt.class, goneOrDamaged -> Task.of(false));
    }

    private Task<Long> delete(List<Bucket.Version> versions) {
        if (versions.isEmpty()) {
            return Task.of(0L);
        }
        return bucket.deleteVersions(versions).map(refused -> {
            if (!refused.isEmpty()) {
                throw new OutsizeException(bucket.location() + " refused to delete " + refused.size() + " objects: "
                        + Printable.quote(refused.values().iterator().next())
                        + ". Allow s3:DeleteObjectVersion, lift any Object Lock, and erase again.");
            }
            return (long) versions.size();
        });
    }

    /** Works from the last page back, so that no listing goes on from a version that has been deleted. */
    private Task<Long> eachPage(
            String folder, Bucket.@Nullable Cursor after, Function<List<Bucket.Version>, Task<Long>> work) {
        return bucket.versions(folder, after)
                .then(page -> (page.next() == null ? Task.of(0L) : eachPage(folder, page.next(), work))
                        .then(later -> work.apply(notKept(page.entries(), Bucket.Version::name))
                                .map(here -> here + later)));
    }

    private <T> List<T> notKept(List<T> entries, Function<T, String> name) {
        return entries.stream()
                .filter(entry -> !spared.keeps(partOf(name.apply(entry))))
                .toList();
    }

    /** The name without the ending of a sidecar or mark. */
    private static String partOf(String name) {
        return ObjectName.parse(name).map(ObjectName::part).orElse(name);
    }
}
