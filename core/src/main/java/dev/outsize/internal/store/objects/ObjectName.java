package dev.outsize.internal.store.objects;

import dev.outsize.internal.format.Marks;
import dev.outsize.internal.format.ObjectNames;
import dev.outsize.internal.format.PartId;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * An object's name, taken apart.
 *
 * @param part the name of the part that the object belongs to
 * @param ending empty for the part itself, and otherwise that of its sidecar or a mark
 */
record ObjectName(String part, String ending) {
    private static final String FOLDERS = "[^/]+/[0-9a-f]{64}/[0-9a-f]{64}/";
    private static final Pattern NAME =
            Pattern.compile("(" + FOLDERS + ".{" + PartId.CHARACTERS + "})(.*)", Pattern.DOTALL);
    private static final Pattern PREFIXED =
            Pattern.compile("(?:^|/)(" + FOLDERS + "[0-9a-f]{" + PartId.CHARACTERS + "})((?:\\.[a-z0-9-]+)?)$");

    static Optional<ObjectName> parse(String name) {
        return Optional.of(NAME.matcher(name)).filter(Matcher::matches).map(ObjectName::of);
    }

    /** Finds the name at the end of a key that may begin with the store's prefix. */
    static Optional<ObjectName> endOf(String key) {
        return Optional.of(PREFIXED.matcher(key)).filter(Matcher::find).map(ObjectName::of);
    }

    private static ObjectName of(Matcher found) {
        return new ObjectName(found.group(1), found.group(2));
    }

    Optional<PartId> id() {
        return PartId.parse(part.substring(part.length() - PartId.CHARACTERS));
    }

    boolean isData() {
        return ending.isEmpty();
    }

    boolean isSidecar() {
        return ending.equals(ObjectNames.SIDECAR_SUFFIX);
    }

    boolean isMark() {
        return ending.startsWith(Marks.OBJECT_INFIX);
    }
}
