package dev.outsize.internal.cleanup;

import dev.outsize.RequestRefusedException;
import dev.outsize.internal.job.Pace;
import dev.outsize.internal.parts.Stores;
import dev.outsize.internal.store.PartStore;
import dev.outsize.internal.table.Settings;
import dev.outsize.internal.task.Task;
import java.time.Instant;
import java.util.Optional;
import software.amazon.awssdk.core.exception.AbortedException;

/**
 * What the steps of one run share.
 *
 * @param rate units a second, or infinity
 */
record Run(Stores stores, Pace pace, double rate, Tally tally, boolean dryRun) {

    Settings settings() {
        return stores.settings();
    }

    Instant now() {
        return settings().clock().instant();
    }

    boolean isLimited() {
        return Double.isFinite(rate);
    }

    /** Under a rate limit rows are written one request at a time. Requests that start together would all pass the limit. */
    int concurrencyOfWrites(PartStore<?> store) {
        return isLimited() && store.isTable() ? 1 : settings().concurrency();
    }

    <T> Task<T> paced(Task<T> request) {
        return pace.keepToRate().then(waited -> request);
    }

    /** Only a table uses capacity units, so requests to a bucket need not wait for the rate. */
    <T> Task<T> paced(PartStore<?> store, Task<T> request) {
        return store.isTable() ? paced(request) : request;
    }

    <T> T await(Task<T> task) {
        return settings().runner().run(task);
    }

    /** The task's result, or nothing once its failure has been counted. */
    <T> Task<Optional<T>> attempt(String activity, Task<T> task) {
        return task.map(Optional::of).recover(RuntimeException.class, failure -> {
            fail(activity, failure);
            return Task.of(Optional.empty());
        });
    }

    /** Counts a failure, unless it is one that ends the run. */
    void fail(String activity, RuntimeException failure) {
        if (failure instanceof AbortedException || failure instanceof RequestRefusedException) {
            throw failure;
        }
        tally.fail(activity, failure);
    }

    void reportProgress() {
        pace.report(tally.examined(), Optional.empty());
    }
}
