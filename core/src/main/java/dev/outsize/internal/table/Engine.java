package dev.outsize.internal.table;

import dev.outsize.internal.memory.Memory;
import dev.outsize.internal.memory.PartCache;
import dev.outsize.internal.memory.Turns;
import dev.outsize.internal.transport.Dynamo;

/** What a client works with. {@code dynamo} is the user's own client, which sees rows as they are stored. */
public record Engine(
        Dynamo dynamo,
        Settings settings,
        Catalog catalog,
        PartCache cache,
        Memory memory,
        Turns turns,
        HeapBudget heap) {}
