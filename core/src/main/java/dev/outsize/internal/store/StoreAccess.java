package dev.outsize.internal.store;

import dev.outsize.internal.table.Settings;
import dev.outsize.internal.transport.Batches;
import dev.outsize.internal.transport.Dynamo;
import dev.outsize.internal.transport.Meter;

/** What a store sends its requests with, during one call or job. */
public record StoreAccess(Settings settings, Dynamo dynamo, Meter meter, Batches batches) {}
