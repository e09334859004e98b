package dev.outsize.benchmarks.cpu;

import static dev.outsize.benchmarks.cpu.Duel.Extent.CALL;
import static dev.outsize.benchmarks.cpu.Duel.Extent.STEP;
import static dev.outsize.benchmarks.cpu.Timings.Half.READ;
import static dev.outsize.benchmarks.cpu.Timings.Half.WRITE;

import dev.outsize.Codec;
import dev.outsize.benchmarks.Figure;
import dev.outsize.benchmarks.Targets;
import dev.outsize.benchmarks.corpus.Corpus;
import dev.outsize.benchmarks.cpu.Workload.Source;
import dev.outsize.compression.Libdeflate;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.openjdk.jmh.runner.RunnerException;

/** Holds Outsize to its targets for CPU, write units and heap. Every figure is a ratio within one run. */
public final class CpuBenchmark {
    /** The parts, which can be run alone. */
    public enum Part {
        SMALL_ITEM,
        EXPRESSIONS,
        WHOLE_CALLS,
        CODECS,
        HEAP
    }

    private final Targets targets = new Targets();
    private final Path folder;
    private final Corpus corpus;

    private CpuBenchmark(Path folder) throws IOException {
        this.folder = folder;
        this.corpus = Corpus.load(folder);
    }

    /** Whether every target was met. */
    public static boolean run(Path folder, Part... parts) throws IOException, RunnerException {
        CpuBenchmark benchmark = new CpuBenchmark(folder);
        for (Part part : parts) {
            switch (part) {
                case SMALL_ITEM -> benchmark.smallItem();
                case EXPRESSIONS -> benchmark.expressions();
                case WHOLE_CALLS -> benchmark.gzipCalls();
                case CODECS -> benchmark.codecs();
                case HEAP -> LargeValues.measure(benchmark.corpus, benchmark.targets);
            }
        }
        return benchmark.targets.allMet();
    }

    private void smallItem() throws RunnerException {
        Pair<Calls<?>> pair = Pair.smallItems(corpus);
        targets.atMost(
                "1 KB item: requests",
                Figure.ofCounts(pair.outsize().requests(), pair.baseline().requests()),
                1);
        targets.note("1 KB item: write units", writeUnits(pair));
        Timings timings = Timings.ofSmallItems(folder, Duel.Extent.SMALL_ITEM);
        targets.atMost("1 KB item: CPU to put", timings.cost(WRITE, Pair.SMALL_ITEMS), 1.05);
        targets.atMost("1 KB item: CPU to get", timings.cost(READ, Pair.SMALL_ITEMS), 1.05);
    }

    private void expressions() throws RunnerException {
        Pair<ExpressionCalls> pair = Pair.expressions(corpus, 1);
        targets.atMost(
                "Plain values: requests",
                Figure.ofCounts(pair.outsize().requests(), pair.baseline().requests()),
                1);
        PackedExpressions.count(targets);
        Timings timings = Timings.ofSmallItems(folder, Duel.Extent.EXPRESSIONS);
        targets.atMost("Plain values: CPU of a versioned put", timings.cost(WRITE, Pair.SMALL_ITEMS), 1.1);
        targets.atMost("Plain values: CPU of a filtered query, 25 matches", timings.cost(READ, Pair.SMALL_ITEMS), 1.1);
        // The guards cost the same whatever the page holds, so the smallest page shows them at their worst.
        targets.note(
                "Plain values: CPU of a filtered query, 1 match",
                Timings.ofSmallItems(folder, Duel.Extent.ONE_MATCH).cost(READ, Pair.SMALL_ITEMS));
    }

    private void gzipCalls() throws RunnerException {
        boolean accelerated = Libdeflate.isInUse();
        String gzip = accelerated ? "gzip by libdeflate, " : "gzip, ";
        for (Source source : present(Source.FILES, Source.RECORDS)) {
            targets.atMost(
                    gzip + source.label + ": write units",
                    writeUnits(Pair.calls(source.from(corpus), Codec.GZIP, Gauge.CPU)),
                    1.01);
        }
        for (Source source : present(Source.COMPRESSIBLE_2_MB, Source.FILES)) {
            Timings call = Timings.of(folder, CALL, source, Codec.GZIP, Gauge.ELAPSED);
            targets.atLeast(gzip + source.label + ": speed of a whole put", call.speed(WRITE), accelerated ? 1.4 : 1);
            targets.atLeast(gzip + source.label + ": speed of a whole get", call.speed(READ), accelerated ? 1.1 : 1.05);
        }
        for (Source source : present(Source.FILES)) {
            Timings call = Timings.of(folder, CALL, source, Codec.GZIP, Gauge.CPU);
            targets.note(gzip + source.label + ": speed of a whole put on one core", call.speed(WRITE));
            targets.atLeast(gzip + source.label + ": speed of a whole get on one core", call.speed(READ), 1.05);
        }
    }

    private void codecs() throws RunnerException {
        for (Source source : present(Source.FILES, Source.RECORDS)) {
            Workload<?> workload = source.from(corpus);
            String work = "%,d %s: write units".formatted(workload.values().size(), source.label);

            targets.atMost("zstd, " + work, writeUnits(Pair.calls(workload, Codec.ZSTD, Gauge.CPU)), 0.9);
        }
        gzipSpeed();
        zstdSpeed();
        media();
    }

    private void gzipSpeed() throws RunnerException {
        for (Source source : List.of(Source.TEXT_2_MB, Source.TEXT_8_MB)) {
            Timings step = Timings.of(folder, STEP, source, Codec.GZIP, Gauge.ELAPSED);
            targets.atLeast("gzip, " + source.label + ": speed to pack", step.speed(WRITE), 1.6);
            targets.atLeast("gzip, " + source.label + ": speed to unpack", step.speed(READ), 1.6);
        }
    }

    private void zstdSpeed() throws RunnerException {
        for (Source source : present(Source.FILES)) {
            Timings step = Timings.of(folder, STEP, source, Codec.ZSTD, Gauge.ELAPSED);
            targets.atLeast("zstd, " + source.label + ": speed to pack", step.speed(WRITE), 1.5);
            targets.atLeast("zstd, " + source.label + ": speed to unpack", step.speed(READ), 2.5);
            Timings call = Timings.of(folder, CALL, source, Codec.ZSTD, Gauge.ELAPSED);
            targets.note("zstd, " + source.label + ": speed of a whole put", call.speed(WRITE));
            targets.note("zstd, " + source.label + ": speed of a whole get", call.speed(READ));
        }
    }

    private void media() throws RunnerException {
        for (Source source : present(Source.JPEG, Source.PNG, Source.PDF)) {
            Workload<?> workload = source.from(corpus);
            int files = workload.values().size();
            Timings step = Timings.of(folder, STEP, source, Codec.GZIP, Gauge.CPU);
            targets.atMost(source.label + ": CPU to pack", step.cost(WRITE, files), 0.1);
            targets.note(source.label + ": CPU to unpack", step.cost(READ, files));
            Timings call = Timings.of(folder, CALL, source, Codec.GZIP, Gauge.CPU);
            targets.note(source.label + ": CPU of a whole put", call.cost(WRITE, files));
            targets.note(source.label + ": CPU of a whole get", call.cost(READ, files));
            targets.note(source.label + ": write units", writeUnits(Pair.calls(workload, Codec.GZIP, Gauge.CPU)));
        }
    }

    private List<Source> present(Source... wanted) {
        List<Source> present = new ArrayList<>();
        for (Source source : wanted) {
            if (source.from(corpus).values().isEmpty()) {
                targets.note(source.label, "not measured, since the folder has none that fit a row");
            } else {
                present.add(source);
            }
        }
        return present;
    }

    private static Figure writeUnits(Pair<Calls<?>> pair) {
        return Figure.ofCounts(pair.outsize().writeUnits(), pair.baseline().writeUnits());
    }
}
