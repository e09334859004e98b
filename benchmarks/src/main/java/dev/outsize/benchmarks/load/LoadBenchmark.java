package dev.outsize.benchmarks.load;

import static java.util.Objects.requireNonNull;

import dev.outsize.benchmarks.Targets;
import dev.outsize.testkit.LocalServers;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Runs each kind of load against local servers of its own. */
public final class LoadBenchmark {
    private static final Map<String, Load> BY_NAME = new TreeMap<>();

    static {
        BY_NAME.put("commit-timers", new CommitTimers());
        BY_NAME.put("hot-partition", new HotPartition());
        BY_NAME.put("large-split-put", new LargeSplitPut());
        BY_NAME.put("sync-callers", new SyncCallers());
        BY_NAME.put("async-gets", new AsyncGets());
        BY_NAME.put("one-thread-pool", new OneThreadPool());
        BY_NAME.put("scans", new ConcurrentScans());
        BY_NAME.put("short-pages", new ShortPages());
        BY_NAME.put("cleanup-wide-rows", new CleanupOfWideRows());
        BY_NAME.put("filtered-query", new FilteredQuery());
    }

    private LoadBenchmark() {}

    public static List<String> names() {
        return List.copyOf(BY_NAME.keySet());
    }

    /** Whether the loads with these names met all their targets. */
    public static boolean run(List<String> names) throws Exception {
        Targets targets = new Targets();
        for (String name : names) {
            System.out.println(name);
            try (LocalServers servers = LocalServers.start()) {
                requireNonNull(BY_NAME.get(name)).run(servers, targets);
            }
        }
        return targets.allMet();
    }
}
