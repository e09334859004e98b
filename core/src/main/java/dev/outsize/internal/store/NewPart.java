package dev.outsize.internal.store;

import dev.outsize.internal.format.BackLink;
import dev.outsize.internal.format.Pointer;
import dev.outsize.internal.format.StoredBytes;
import dev.outsize.internal.table.Table;

/** A part's bytes on their way to the place that the pointer names. {@code Stores.newPart} makes one. */
public record NewPart(Table table, BackLink link, Pointer pointer, StoredBytes bytes) {}
