package dev.outsize.it.simulation;

import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromS;

import dev.outsize.internal.format.Envelope;
import dev.outsize.internal.format.PartId;
import dev.outsize.internal.format.Pointer;
import dev.outsize.testkit.ProxiedRequest;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** Tells from the commits on the wire which calls reuse a pointer, and what had become of its parts by then. */
final class Reuses {
    static final String OF_A_VALUE = "reused a value's pointer";
    static final String OF_A_BLOB = "reused a blob's pointer";
    static final String OF_REMOVED_PARTS = "first tried a value's pointer whose parts the job had removed";

    private static final Pattern ENVELOPE = Pattern.compile("\"(/OutsizeEnv/[^\"]+)\"");

    private final Deployment deployment;
    private final Map<PartId, Call> authors = new ConcurrentHashMap<>();

    Reuses(Deployment deployment) {
        this.deployment = deployment;
    }

    /** What the commit does, of the three above. */
    Set<String> in(ProxiedRequest commit, Call call) {
        Set<String> events = new HashSet<>();
        for (MatchResult match : ENVELOPE.matcher(commit.body()).results().toList()) {
            if (Envelope.salvage(fromS(match.group(1))).body() instanceof Pointer pointer
                    && !authors.computeIfAbsent(pointer.id(), id -> call).equals(call)) {
                events.add(pointer.isBlob() ? OF_A_BLOB : isRemoved(pointer.id()) ? OF_REMOVED_PARTS : OF_A_VALUE);
            }
        }
        return events;
    }

    private boolean isRemoved(PartId id) {
        return id.deadline().isBefore(deployment.clock.instant())
                && deployment.storedPieces().stream().noneMatch(piece -> piece.startsWith(id.hex()));
    }
}
