package dev.outsize.internal.maintenance;

import dev.outsize.ItemTooLargeException;
import dev.outsize.RequestRefusedException;
import dev.outsize.UnreadableValueException;
import dev.outsize.WriteConflictException;
import dev.outsize.internal.exchange.Exchange;
import dev.outsize.internal.task.Task;
import dev.outsize.internal.transport.Refusals;
import dev.outsize.internal.value.WrittenValue;
import dev.outsize.internal.write.Basis;
import dev.outsize.internal.write.Change;
import dev.outsize.internal.write.Commit;
import dev.outsize.internal.write.Prepared;
import dev.outsize.internal.write.Stored;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.DynamoDbException;
import software.amazon.awssdk.services.dynamodb.model.UpdateItemRequest;

/**
 * Replaces stored values with other forms of themselves, each on the condition that it has not changed. That is a {@link Commit} like any other.
 */
record Migration(BiFunction<JobContext, Map<String, AttributeValue>, Task<List<Migration.Replacement>>> rewrite)
        implements ScanningJob.Work {
    private static final int MAX_ATTEMPTS = 3;

    /** Keeps each of the two expressions well under DynamoDB's 4 KB. */
    private static final int VALUES_PER_UPDATE = 100;

    /**
     * An attribute's new stored form.
     *
     * @param written null if that form is plain
     */
    record Replacement(
            String attribute,
            AttributeValue value,
            @Nullable WrittenValue written) {
        static Replacement plain(String attribute, AttributeValue value) {
            return new Replacement(attribute, value, null);
        }

        static Replacement packed(WrittenValue written) {
            return new Replacement(
                    written.value().attribute(), written.value().envelope().toValue(), written);
        }
    }

    @Override
    public Task<ScanningJob.Result> apply(JobContext job, Map<String, AttributeValue> row) {
        return migrate(job, row)
                .recover(
                        WriteConflictException.class,
                        conflict -> refused(
                                job,
                                row,
                                "KEPT_CHANGING",
                                "The " + job.table().describe(row) + " changed " + MAX_ATTEMPTS
                                        + " times while it was being migrated. Run the migration again."))
                .recover(
                        UnreadableValueException.class,
                        damage -> Task.of(ScanningJob.Result.of(job.problem(row, damage))))
                .recover(
                        ItemTooLargeException.class,
                        refusal -> refused(job, row, "TOO_LARGE", String.valueOf(refusal.getMessage())))
                .recover(
                        RequestRefusedException.class,
                        refusal -> refused(job, row, "REFUSED", String.valueOf(refusal.getMessage())))
                .recover(DynamoDbException.class, refusal -> {
                    if (!Refusals.isRowTooLarge(refusal.getMessage())) {
                        throw refusal;
                    }
                    return refused(
                            job,
                            row,
                            "TOO_LARGE",
                            "DynamoDB refused the " + job.table().describe(row) + " as too large. Make it smaller.");
                });
    }

    private Task<ScanningJob.Result> migrate(JobContext job, Map<String, AttributeValue> row) {
        if (job.dryRun()) {
            return Task.defer(() -> rewrite.apply(job, row)).map(replacements -> resultOf(!replacements.isEmpty()));
        }
        Exchange exchange = new Exchange(job.engine(), job.engine().dynamo(), job.meter());
        Task<Map<String, AttributeValue>> current = Task.defer(
                () -> exchange.currentRow(job.table().id(), job.table().keys().select(row)));
        AtomicBoolean more = new AtomicBoolean();
        Change change = basis -> (basis.row() == null ? current : Task.of(basis.row()))
                .then(seen -> (seen.isEmpty() ? Task.of(List.<Replacement>of()) : rewrite.apply(job, seen))
                        .map(replacements -> {
                            more.set(replacements.size() > VALUES_PER_UPDATE);
                            List<Replacement> some =
                                    replacements.subList(0, Math.min(replacements.size(), VALUES_PER_UPDATE));
                            return Prepared.replacing(
                                    job.table(),
                                    seen,
                                    some.stream().collect(Collectors.toMap(Replacement::attribute, Replacement::value)),
                                    some.stream()
                                            .map(Replacement::written)
                                            .filter(Objects::nonNull)
                                            .toList());
                        }));
        Function<Stored, Task<Boolean>> send = stored -> stored.request(0).update() == null
                ? Task.of(false)
                : stored.send(stored.request(0).into(UpdateItemRequest.builder()), exchange.dynamo::updateItem)
                        .map(reply -> {
                            job.meter().add(reply.consumedCapacity());
                            return true;
                        });
        return Task.defer(() ->
                        new Commit<>(exchange, job.writer(), List.of(change), send, MAX_ATTEMPTS).run(Basis.of(row)))
                .then(done -> more.get()
                        ? current.then(rest -> migrate(job, rest)).map(rest -> ScanningJob.Result.AFFECTED)
                        : Task.of(resultOf(Boolean.TRUE.equals(done.reply()))));
    }

    private static ScanningJob.Result resultOf(boolean affected) {
        return affected ? ScanningJob.Result.AFFECTED : ScanningJob.Result.UNAFFECTED;
    }

    private static Task<ScanningJob.Result> refused(
            JobContext job, Map<String, AttributeValue> row, String cause, String message) {
        return Task.of(ScanningJob.Result.of(job.problem(row, null, cause, message)));
    }
}
