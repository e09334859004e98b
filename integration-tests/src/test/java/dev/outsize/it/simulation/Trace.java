package dev.outsize.it.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.outsize.testkit.Fault;
import dev.outsize.testkit.ProxiedRequest;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** What happened in a round, in order: each operation, request, fault and outcome. One seed always gives one trace. */
final class Trace {
    private static final Pattern WORD = Pattern.compile("[^\\s\"{}\\[\\],]+");
    /** The bucket's name, the SDK's tokens, and a table's id and age differ every time, and decide nothing. */
    private static final Pattern INCIDENTAL =
            Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{8,12}|created=\\d+");

    private final List<String> events = Collections.synchronizedList(new ArrayList<>());

    void add(String event) {
        events.add(event);
    }

    /** The body's words are sorted, because the order of a map's entries differs from one JVM to the next. */
    void add(ProxiedRequest request, Fault fault) {
        List<String> words = WORD.matcher(masked(request.body()))
                .results()
                .map(MatchResult::group)
                .sorted()
                .toList();
        add(request.operation() + " " + masked(request.target()) + " " + Integer.toHexString(words.hashCode())
                + " meets " + fault);
    }

    /** Shows the first difference with the few events before it, since all that follows is its consequence. */
    void assertRepeats(Trace first, long seed) {
        int at = Arrays.mismatch(events.toArray(), first.events.toArray());
        if (at >= 0) {
            assertThat(upTo(at)).as("seed %d, up to event %d", seed, at).isEqualTo(first.upTo(at));
        }
    }

    private List<String> upTo(int index) {
        return List.copyOf(events.subList(Math.max(0, index - 5), Math.min(events.size(), index + 1)));
    }

    /** The events that led up to a failure. */
    String last(int count) {
        return String.join("\n", List.copyOf(events).subList(Math.max(0, events.size() - count), events.size()));
    }

    /** Tells at a glance whether two runs went the same way. */
    String fingerprint() {
        return Integer.toHexString(events.hashCode());
    }

    private static String masked(String text) {
        return INCIDENTAL.matcher(text).replaceAll("*");
    }
}
