package dev.outsize.it.differential;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.params.provider.Arguments;

/** Gives each variant and mode a seed of its own. Two system properties choose the seeds and add rounds. */
final class Seeds {
    private Seeds() {}

    static List<Arguments> over(Object... variants) {
        return in(List.of(Mode.SYNC, Mode.ASYNC), variants);
    }

    static List<Arguments> in(List<Mode> modes, Object... variants) {
        long first = Long.getLong("outsize.differential.seed", 0);
        int rounds = Integer.getInteger("outsize.differential.rounds", 1);
        List<Arguments> runs = new ArrayList<>();
        for (long seed = first; seed < first + rounds; seed++) {
            for (Object variant : variants) {
                for (Mode mode : modes) {
                    runs.add(Arguments.of(variant, mode, seed));
                }
            }
        }
        return runs;
    }

    static Dice dice(Enum<?> variant, Mode mode, long seed, boolean onMoto) {
        return new Dice(31 * seed + (variant + " " + mode).hashCode(), onMoto);
    }

    /** Runs a step, and on a mismatch says how to repeat it. */
    static void step(long seed, int step, Object operation, Runnable comparison) {
        try {
            comparison.run();
        } catch (AssertionError mismatch) {
            String text = String.valueOf(operation).replaceAll("([^=,()]{40})[^=,()]{20,}", "$1...");
            throw new AssertionError("-Doutsize.differential.seed=" + seed + ", step " + step + ": " + text, mismatch);
        }
    }
}
