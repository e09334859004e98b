package dev.outsize.it.cleanup;

import static dev.outsize.it.cleanup.CleanupRig.KEY;
import static dev.outsize.it.cleanup.CleanupRig.PAST_LEASE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.outsize.CleanupException;
import dev.outsize.CleanupReport;
import dev.outsize.Place;
import dev.outsize.RequestRefusedException;
import dev.outsize.testkit.LocalServersExtension;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import software.amazon.awssdk.core.SdkRequest;
import software.amazon.awssdk.core.exception.AbortedException;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.BatchGetItemRequest;
import software.amazon.awssdk.services.dynamodb.model.BatchGetItemResponse;
import software.amazon.awssdk.services.dynamodb.model.BatchWriteItemRequest;
import software.amazon.awssdk.services.dynamodb.model.DescribeTableResponse;
import software.amazon.awssdk.services.dynamodb.model.DynamoDbException;
import software.amazon.awssdk.services.dynamodb.model.ResourceNotFoundException;
import software.amazon.awssdk.services.dynamodb.model.ScanRequest;
import software.amazon.awssdk.services.dynamodb.model.TableStatus;
import software.amazon.awssdk.services.s3.model.DeleteObjectsRequest;
import software.amazon.awssdk.services.s3.model.DeleteObjectsResponse;
import software.amazon.awssdk.services.s3.model.HeadObjectRequest;
import software.amazon.awssdk.services.s3.model.ListObjectVersionsRequest;
import software.amazon.awssdk.services.s3.model.S3Error;
import software.amazon.awssdk.services.s3.model.S3Exception;

/** A failed request deletes nothing that is in use, and never looks like success. */
@ExtendWith(LocalServersExtension.class)
class CleanupFailureTest {
    private final RuntimeException denied = DynamoDbException.builder()
            .message("Denied\nfor now")
            .statusCode(400)
            .build();

    @ParameterizedTest
    @EnumSource
    void aFailedReadKeepsThePart(Place place) {
        CleanupRig rig = new CleanupRig(place);
        rig.orphan(KEY);
        rig.faults.onRequest(BatchGetItemRequest.class, get -> {
            throw denied;
        });

        CleanupException failure = catchThrowableOfType(CleanupException.class, rig::cleanUpNow);

        assertThat(failure).hasMessageContaining("Denied for now").hasCauseInstanceOf(DynamoDbException.class);
        assertThat(failure.report().failed().parts()).isOne();
        assertThat(rig.stored()).isOne();
    }

    @Test
    void anUnprocessedKeyIsNotAMissingItem() {
        CleanupRig rig = new CleanupRig(Place.PART_ROWS);
        AttributeValue value = rig.put(KEY);
        AtomicInteger reads = new AtomicInteger();
        rig.faults.onResponse(
                BatchGetItemResponse.class,
                (request, response) -> reads.incrementAndGet() > 2
                        ? response
                        : response.toBuilder()
                                .responses(Map.of())
                                .unprocessedKeys(((BatchGetItemRequest) request).requestItems())
                                .build());

        assertThat(rig.cleanUpNow().live().parts()).isOne();
        assertThat(rig.read(KEY)).isEqualTo(value);
    }

    @Test
    void oneUnreadableObjectDoesNotStopTheRest() {
        CleanupRig rig = new CleanupRig(Place.OBJECTS);
        rig.orphan(KEY);
        rig.orphan(CleanupRig.key("b"));
        String unreadable = rig.objects().get(0);
        rig.faults.onRequest(HeadObjectRequest.class, head -> {
            if (head.key().equals(unreadable)) {
                throw S3Exception.builder().statusCode(403).build();
            }
            return head;
        });

        CleanupReport report = reportOfFailed(rig);

        assertThat(report.failed().parts()).isOne();
        assertThat(report.deleted().parts()).isOne();
        assertThat(rig.objects()).containsExactly(unreadable);
    }

    @Test
    void anObjectThatS3RefusesToDeleteKeepsItsSidecarAndMark() {
        CleanupRig rig = new CleanupRig(Place.OBJECTS);
        rig.orphan(CleanupRig.key("k".repeat(2_048)));
        rig.cleanUpAfter(PAST_LEASE);
        List<String> kept = rig.objects();
        rig.orphan(KEY);
        rig.faults.onRequest(
                DeleteObjectsRequest.class,
                request -> request.toBuilder()
                        .delete(delete -> delete.quiet(true)
                                .objects(request.delete().objects().stream()
                                        .filter(object -> !object.key().equals(kept.get(0)))
                                        .toList()))
                        .build());
        S3Error error = S3Error.builder().key(kept.get(0)).code("AccessDenied").build();
        rig.faults.onResponse(
                DeleteObjectsResponse.class,
                (request, response) -> response.toBuilder().errors(error).build());

        CleanupReport report = reportOfFailed(rig);

        assertThat(report.deleted().parts()).isOne();
        assertThat(report.failed().parts()).isOne();
        assertThat(report.failures()).singleElement().asString().contains("AccessDenied");
        assertThat(rig.objects()).hasSize(3).isEqualTo(kept);
    }

    @ParameterizedTest
    @EnumSource
    void theNextRunRemovesAMarkThatWasLeftBehind(Place place) {
        CleanupRig rig = new CleanupRig(place);
        rig.orphan(KEY);
        rig.cleanUpAfter(PAST_LEASE);
        AtomicInteger deletes = new AtomicInteger();
        rig.faults.onRequest(SdkRequest.class, request -> {
            if ((request instanceof BatchWriteItemRequest || request instanceof DeleteObjectsRequest)
                    && deletes.incrementAndGet() > 1) {
                throw denied;
            }
            return request;
        });

        assertThat(reportOfFailed(rig).deleted().parts()).isOne();

        rig.faults.clear();
        assertThat(rig.cleanup().run().strayMarks()).isOne();
        assertThat(rig.stored()).isZero();
    }

    @Test
    void aPartIsNotJudgedOnHalfItsListing() {
        CleanupRig rig = new CleanupRig(Place.OBJECTS);
        rig.orphan(KEY);
        rig.faults.onRequest(ListObjectVersionsRequest.class, list -> {
            if (list.keyMarker() != null) {
                throw denied;
            }
            return list.toBuilder().maxKeys(1).build();
        });
        rig.putObject(rig.objects().get(0) + ".mark-unreadable", "");

        assertThat(reportOfFailed(rig).failures()).singleElement().asString().startsWith("Listing s3://");
        assertThat(rig.stored()).isEqualTo(2);
    }

    @Test
    void anInterruptEndsTheRun() {
        CleanupRig rig = new CleanupRig(Place.OBJECTS);
        rig.orphan(KEY);
        rig.faults.onRequest(ScanRequest.class, scan -> {
            Thread.currentThread().interrupt();
            return scan;
        });

        try {
            assertThatThrownBy(rig::cleanUpNow).isInstanceOf(AbortedException.class);
        } finally {
            Thread.interrupted();
        }
        assertThat(rig.stored()).isOne();
    }

    @ParameterizedTest
    @EnumSource(names = {"CREATING", "DELETING", "ARCHIVED", "INACCESSIBLE_ENCRYPTION_CREDENTIALS"})
    void refusesATableThatIsNotInService(TableStatus status) {
        CleanupRig rig = new CleanupRig(Place.OBJECTS);
        rig.faults.onResponse(
                DescribeTableResponse.class,
                (request, response) -> response.toBuilder()
                        .table(response.table().toBuilder().tableStatus(status).build())
                        .build());

        assertThatThrownBy(rig::cleanUpNow)
                .isInstanceOf(RequestRefusedException.class)
                .hasMessageContaining(status.name());
        assertThat(rig.recorder.operations()).containsExactly("DescribeTable");
    }

    @Test
    void theObjectsOfADeletedTableStay() {
        CleanupRig rig = new CleanupRig(Place.OBJECTS);
        rig.put(KEY);
        rig.dropTable();

        assertThatThrownBy(rig::cleanUpNow).isInstanceOf(ResourceNotFoundException.class);
        assertThat(rig.stored()).isOne();
    }

    private static CleanupReport reportOfFailed(CleanupRig rig) {
        return catchThrowableOfType(CleanupException.class, rig::cleanUpNow).report();
    }
}
