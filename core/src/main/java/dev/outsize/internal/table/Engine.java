package dev.outsize.internal.table;

import dev.outsize.internal.memory.Memory;
import dev.outsize.internal.memory.MergedAppends;
import dev.outsize.internal.memory.PartCache;
import dev.outsize.internal.memory.Turns;
import dev.outsize.internal.task.Task;
import dev.outsize.internal.task.Unit;
import dev.outsize.internal.transport.Dynamo;

/** What a client works with. {@code dynamo} is the user's own client, which sees rows as they are stored. */
public record Engine(
        Dynamo dynamo,
        Settings settings,
        Catalog catalog,
        PartCache cache,
        Memory memory,
        Turns turns,
        MergedAppends appends,
        HeapBudget heap) {
    /** The same client for a job's writes to one table, by other rules, and storing every part anew. */
    public Engine writingAfresh(String tableId, Rules rules) {
        return new Engine(
                dynamo,
                settings.withoutReuse(),
                catalog.withRules(tableId, rules),
                cache,
                memory,
                turns,
                appends,
                heap);
    }

    /** Runs a step at once, and counts the bytes that it holds against the memory for further reads. */
    public void countingAsRead(long bytes, Runnable step) {
        settings.runner()
                .run(heap.reading(
                        bytes,
                        true,
                        () -> Task.blocking(() -> {
                            step.run();
                            return Unit.UNIT;
                        })));
    }
}
