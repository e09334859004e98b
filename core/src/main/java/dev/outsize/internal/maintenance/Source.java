package dev.outsize.internal.maintenance;

import dev.outsize.internal.job.Pace;
import dev.outsize.internal.job.Walk;
import dev.outsize.internal.table.DescribedTable;
import dev.outsize.internal.table.Engine;
import dev.outsize.maintenance.ItemSource;
import org.jspecify.annotations.Nullable;

/** Where a {@link Transfer} gets whole items. */
public interface Source extends ItemSource {
    /**
     * Starts one run.
     *
     * @param job names the work and its sink, so that no other can resume from its tokens
     * @param target null unless the items go to a table
     */
    Walk<WholeItem> open(String job, Pace pace, @Nullable Target target);

    /** The table that an import writes to, and its client. */
    record Target(Engine engine, DescribedTable table) {}
}
