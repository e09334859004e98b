package dev.outsize.internal.task;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;
import software.amazon.awssdk.core.exception.ApiCallTimeoutException;

@ParameterizedClass(name = "async: {0}")
@ValueSource(booleans = {false, true})
@Timeout(value = 15, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class DeadlineTest {
    private static final Duration SHORT = Duration.ofMillis(50);
    private static final Duration LONG = Duration.ofHours(1);
    private static final Task<Optional<Duration>> LEFT = Task.withDeadline(deadline -> Task.of(deadline.left()));

    private final boolean async;

    DeadlineTest(boolean async) {
        this.async = async;
    }

    private <T> T run(Task<T> task) {
        return async ? Runner.shared().start(task).join() : Runner.shared().run(task);
    }

    private boolean timesOut(Task<?> task) {
        return run(task.within(SHORT).map(done -> false).recover(ApiCallTimeoutException.class, late -> Task.of(true)));
    }

    @Test
    void pausesAndWaitsEndAlsoSideBySide() {
        assertThat(timesOut(Task.pause(LONG))).isTrue();
        assertThat(timesOut(Task.call(CompletableFuture::new))).isTrue();
        assertThat(timesOut(Task.all(List.of(Task.pause(LONG), Task.pause(LONG)), 2)))
                .isTrue();
    }

    @Test
    void aWaitForPermitsEndsAndTakesNone() {
        Permits permits = new Permits(1);

        assertThat(timesOut(permits.holding(1, permits.holding(1, Task.unit()))))
                .isTrue();
        assertThat(run(permits.holding(1, Task.of("free")))).isEqualTo("free");
    }

    @Test
    void afterTheDeadlineWorkGoesOnButNoRequestStarts() {
        Task<Unit> late = Task.pause(LONG).recover(ApiCallTimeoutException.class, failure -> Task.unit());
        AtomicBoolean sent = new AtomicBoolean();

        assertThat(timesOut(late.then(done -> Task.compute(() -> "unpacked")))).isFalse();
        assertThat(timesOut(late.then(done -> Task.blocking(() -> sent.getAndSet(true)))))
                .isTrue();
        assertThat(sent).isFalse();
    }

    @Test
    void theEarlierDeadlineCountsAndOnlyForItsOwnTask() {
        assertThat(timesOut(Task.pause(LONG).within(LONG))).isTrue();
        assertThat(run(LEFT.within(SHORT).within(LONG)).orElseThrow()).isLessThanOrEqualTo(SHORT);
        Optional<Duration> afterwards = run(Task.unit().within(SHORT).then(done -> LEFT));
        assertThat(afterwards).isEmpty();
    }
}
