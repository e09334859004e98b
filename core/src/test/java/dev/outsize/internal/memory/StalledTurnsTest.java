package dev.outsize.internal.memory;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.outsize.internal.task.Runner;
import dev.outsize.internal.task.Task;
import dev.outsize.internal.task.Unit;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.awscore.exception.AwsErrorDetails;
import software.amazon.awssdk.services.dynamodb.model.DynamoDbException;

class StalledTurnsTest {
    @Test
    void waitersFailOnceTheTurnsBeforeThemHaveOnlyBeenThrottledForHalfAMinute() {
        AtomicLong now = new AtomicLong();
        AtomicInteger attempts = new AtomicInteger();
        Turns turns = new Turns(now::get);
        CompletableFuture<Unit> start = new CompletableFuture<>();
        RuntimeException throttled = DynamoDbException.builder()
                .statusCode(400)
                .awsErrorDetails(AwsErrorDetails.builder()
                        .errorCode("ThrottlingException")
                        .build())
                .build();
        List<CompletableFuture<Unit>> writes = IntStream.range(0, 20)
                .mapToObj(i -> Runner.on(Runnable::run)
                        .start(turns.taking(
                                List.of(Slot.of(Slot.Topic.TURN, "item")),
                                waited -> Task.call(() -> start).<Unit>map(started -> {
                                    attempts.incrementAndGet();
                                    now.addAndGet(TimeUnit.SECONDS.toNanos(8));
                                    throw throttled;
                                }))))
                .toList();

        start.complete(Unit.UNIT);

        writes.forEach(write -> assertThatThrownBy(write::join).hasCause(throttled));
        assertThat(attempts).hasValue(4);
    }
}
