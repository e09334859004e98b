package dev.outsize.internal.write;

import static dev.outsize.internal.write.Writes.APPEND;
import static dev.outsize.internal.write.Writes.LIST;
import static dev.outsize.internal.write.Writes.packed;
import static dev.outsize.internal.write.Writes.prepare;
import static dev.outsize.internal.write.Writes.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromN;

import dev.outsize.internal.format.Invalid;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import software.amazon.awssdk.awscore.exception.AwsErrorDetails;
import software.amazon.awssdk.core.exception.AbortedException;
import software.amazon.awssdk.core.exception.SdkClientException;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.CancellationReason;
import software.amazon.awssdk.services.dynamodb.model.DynamoDbException;
import software.amazon.awssdk.services.dynamodb.model.TransactionCanceledException;

class FailedCommitTest {
    private static final Map<String, AttributeValue> BEFORE =
            row(packed(LIST, 1).toValue(), "open");
    private static final Prepared PINNED = prepare(APPEND, "st = :open", BEFORE);
    private static final Prepared GUARDED = prepare(APPEND, "st = :open", null);
    private static final Prepared BLIND = prepare("ADD hits :one", null, null);

    static Stream<Arguments> cases() {
        Map<String, AttributeValue> own =
                row(PINNED.values().get(0).value().envelope().toValue(), "open");
        Map<String, AttributeValue> rivals = row(
                packed(PINNED.evaluation().results().get("v").orElseThrow(), 8).toValue(), "open");
        Map<String, AttributeValue> closed = row(BEFORE.get("v"), "closed");
        SdkException timeout = SdkClientException.create("Read timed out");
        SdkException full = Invalid.request("Item size to update has exceeded the maximum allowed size");
        return Stream.of(
                arguments("the caller's condition is false", PINNED, Invalid.condition(closed), null, "Refused"),
                arguments("the same, with no row in the reply", PINNED, Invalid.condition(Map.of()), closed, "Refused"),
                arguments(
                        "the condition is true of the row that was read afterwards",
                        GUARDED,
                        Invalid.condition(Map.of()),
                        row(LIST, "open"),
                        "OUT_OF_DATE"),
                arguments("a guard met a packed value", GUARDED, Invalid.condition(BEFORE), null, "OUT_OF_DATE"),
                arguments(
                        "a server complained of an envelope's type",
                        GUARDED,
                        Invalid.request("wrong type"),
                        BEFORE,
                        "OUT_OF_DATE"),
                arguments(
                        "the update is invalid in itself",
                        GUARDED,
                        Invalid.request("wrong type"),
                        row(fromN("1"), "open"),
                        "Refused"),
                arguments("a rival made an equal edit", PINNED, Invalid.condition(rivals), null, "RIVAL"),
                arguments("the network repeated the request", PINNED, Invalid.condition(own), null, "Done"),
                arguments("the reply was lost", PINNED, timeout, own, "Done"),
                arguments("the request may still be on its way", PINNED, timeout, BEFORE, "Unknown"),
                arguments(
                        "a retry met a row that shows nothing",
                        PINNED,
                        after(timeout, Invalid.condition(rivals)),
                        null,
                        "Unknown"),
                arguments(
                        "a guarded retry met a packed value",
                        GUARDED,
                        after(timeout, Invalid.condition(BEFORE)),
                        null,
                        "Unknown"),
                arguments("a plain write timed out", BLIND, timeout, null, "Refused"),
                arguments("an unread row is full", GUARDED, full, row(LIST, "open"), "TOO_LARGE"),
                arguments(
                        "a retry found the row full",
                        GUARDED,
                        after(timeout, Invalid.request(full.getMessage())),
                        null,
                        "Unknown"),
                arguments("the role may not see the row", GUARDED, denied(), null, "ROW_DENIED"),
                arguments("the role may not write", BLIND, denied(), null, "Refused"),
                arguments("the caller gave up", PINNED, AbortedException.create("interrupted"), null, "Refused"));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("cases")
    void aFailureIsJudged(
            String when, Prepared write, SdkException failure, Map<String, AttributeValue> read, String verdict) {
        FailedCommit failed = new FailedCommit(List.of(write), failure);
        assertThat(failed.rowsToRead()).isEqualTo(read == null ? List.of() : List.of(0));
        assertThat(nameOf(failed.judge(read == null ? Map.of() : Map.of(0, read))))
                .isEqualTo(verdict);
    }

    @Test
    void oneStaleActionHasEveryActionThatReadItsRowReadItAgain() {
        Outcome<Object> outcome =
                new FailedCommit(List.of(BLIND, GUARDED, PINNED), cancelled(null, BEFORE, null)).judge(Map.of());
        assertThat(((Outcome.StartAgain<Object>) outcome).bases())
                .map(Basis::source)
                .containsExactly(Basis.Source.READ_IF_NEEDED, Basis.Source.SEEN, Basis.Source.READ);
    }

    @Test
    void aTransactionThatCannotSucceedIsNeverInDoubt() {
        Prepared failing = prepare(APPEND, "size(v) > :one", BEFORE);
        SdkException failure = after(SdkClientException.create("Read timed out"), cancelled(null, BEFORE));
        assertThat(nameOf(new FailedCommit(List.of(PINNED, failing), failure).judge(Map.of())))
                .isEqualTo("Refused");
    }

    @Test
    void aBrokenPinWhoseRowCannotBeReadIsUnknown() {
        assertThat(nameOf(new FailedCommit(List.of(PINNED), Invalid.condition(Map.of())).judgeUnread(denied())))
                .isEqualTo("Unknown");
    }

    private static String nameOf(Outcome<Object> outcome) {
        return outcome instanceof Outcome.StartAgain<Object> again
                ? again.reason().name()
                : outcome.getClass().getSimpleName();
    }

    private static SdkException after(SdkException earlier, SdkException failure) {
        failure.addSuppressed(earlier);
        return failure;
    }

    private static SdkException denied() {
        return DynamoDbException.builder()
                .statusCode(400)
                .awsErrorDetails(AwsErrorDetails.builder()
                        .errorCode("AccessDeniedException")
                        .build())
                .build();
    }

    /** Each action failed its condition on this row, or did not fail if that is null. */
    @SafeVarargs
    private static SdkException cancelled(Map<String, AttributeValue>... rows) {
        return TransactionCanceledException.builder()
                .statusCode(400)
                .cancellationReasons(Stream.of(rows)
                        .map(row -> CancellationReason.builder()
                                .code(row == null ? "None" : "ConditionalCheckFailed")
                                .item(row)
                                .build())
                        .toList())
                .build();
    }
}
