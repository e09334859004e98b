package dev.outsize.benchmarks;

import dev.outsize.benchmarks.blob.BlobBenchmark;
import dev.outsize.benchmarks.coldstart.ColdStartBenchmark;
import dev.outsize.benchmarks.cpu.CpuBenchmark;
import dev.outsize.benchmarks.gateway.GatewayBenchmark;
import dev.outsize.benchmarks.incremental.IncrementalBenchmark;
import dev.outsize.benchmarks.latency.LatencyBenchmark;
import dev.outsize.benchmarks.load.LoadBenchmark;
import dev.outsize.benchmarks.sweep.SweepBenchmark;
import dev.outsize.benchmarks.transfer.TransferBenchmark;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeSet;

/** Runs one benchmark. The exit code is 0 if it met its targets, 3 if not, 2 for an unknown name and 1 for a failure. */
public final class Benchmarks {
    private static final Map<String, Benchmark> BY_NAME = new HashMap<>(Map.of(
            "blob",
            folder -> BlobBenchmark.run(1_024),
            "cpu",
            folder -> CpuBenchmark.run(folder, CpuBenchmark.Part.values()),
            "cpu-small",
            folder -> CpuBenchmark.run(folder, CpuBenchmark.Part.SMALL_ITEM),
            "cpu-expressions",
            folder -> CpuBenchmark.run(folder, CpuBenchmark.Part.EXPRESSIONS),
            "cpu-codecs",
            folder -> CpuBenchmark.run(folder, CpuBenchmark.Part.CODECS),
            "cpu-heap",
            folder -> CpuBenchmark.run(folder, CpuBenchmark.Part.HEAP),
            "latency",
            folder -> LatencyBenchmark.run(folder, LatencyBenchmark.Part.values()),
            "sweep",
            folder -> SweepBenchmark.run(10_000),
            "sweep-small",
            folder -> SweepBenchmark.run(1_000)));

    static {
        BY_NAME.put("gateway", GatewayBenchmark::run);
        BY_NAME.put("transfer", folder -> TransferBenchmark.run());
        BY_NAME.put("cold-start", folder -> ColdStartBenchmark.run(15));
        BY_NAME.put("incremental", folder -> IncrementalBenchmark.run(folder, IncrementalBenchmark.Part.values()));
        for (IncrementalBenchmark.Part part : IncrementalBenchmark.Part.values()) {
            BY_NAME.put(
                    "incremental-" + part.name().toLowerCase(Locale.ROOT),
                    folder -> IncrementalBenchmark.run(folder, part));
        }
        for (LatencyBenchmark.Part part : LatencyBenchmark.Part.values()) {
            BY_NAME.put(
                    "latency-" + part.name().toLowerCase(Locale.ROOT), folder -> LatencyBenchmark.run(folder, part));
        }
        BY_NAME.put("cpu-calls", folder -> CpuBenchmark.run(folder, CpuBenchmark.Part.WHOLE_CALLS));
        BY_NAME.put("load", folder -> LoadBenchmark.run(LoadBenchmark.names()));
        for (String name : LoadBenchmark.names()) {
            BY_NAME.put("load-" + name, folder -> LoadBenchmark.run(List.of(name)));
        }
    }

    private interface Benchmark {
        boolean run(Path folder) throws Exception;
    }

    private Benchmarks() {}

    /** Takes the benchmark's name, and the folder of files to measure on. */
    public static void main(String[] args) throws Exception {
        Benchmark benchmark = args.length == 2 ? BY_NAME.get(args[0]) : null;
        if (benchmark == null) {
            System.err.println("Name one of these benchmarks: " + String.join(", ", new TreeSet<>(BY_NAME.keySet())));
            System.exit(2);
        } else if (benchmark.run(Path.of(args[1]))) {
            System.exit(0);
        } else {
            System.out.println("At least one target was MISSED.");
            System.exit(3);
        }
    }
}
