package dev.outsize.it.cleanup;

import static dev.outsize.it.Data.item;
import static dev.outsize.it.Data.key;
import static dev.outsize.it.Data.noise;
import static dev.outsize.it.cleanup.CleanupRig.with;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.outsize.CleanupException;
import dev.outsize.CleanupReport;
import dev.outsize.CleanupReport.SkipReason;
import dev.outsize.OutsizeClient;
import dev.outsize.Rule;
import dev.outsize.it.Rig;
import dev.outsize.maintenance.ItemJob;
import dev.outsize.testkit.LocalServersExtension;
import java.time.Duration;
import java.util.Base64;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import software.amazon.awssdk.awscore.exception.AwsErrorDetails;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.BatchGetItemRequest;
import software.amazon.awssdk.services.dynamodb.model.DynamoDbException;

/** Rows as release 0.1.0 wrote them through one Outsize client on top of another. */
@ExtendWith(LocalServersExtension.class)
class PackedTwiceTest {
    /** How the lower client stored the upper one's envelope. */
    enum Layer {
        WRAPPED,
        COMPRESSED,
        PART_ROWS,
        OBJECT,
        /** A class with a string property read the envelope as Base64, and saved that. */
        TEXT
    }

    private final Rig rig = new Rig();
    private final OutsizeClient client = rig.builder().build();
    private final AttributeValue value = noise(5_000);

    static Stream<List<Layer>> stacks() {
        return Stream.concat(
                Stream.of(Layer.values()).map(List::of),
                Stream.of(
                        List.of(Layer.WRAPPED, Layer.WRAPPED, Layer.WRAPPED, Layer.COMPRESSED),
                        List.of(Layer.OBJECT, Layer.WRAPPED, Layer.PART_ROWS)));
    }

    @ParameterizedTest
    @MethodSource("stacks")
    void theCleanUpKeepsEveryPartThatTheRowReachesAndNoOther(List<Layer> layers) {
        put(Rule.offloaded(), noise(6_000));
        stack(layers);

        CleanupReport report = cleanUp(client);

        assertThat(report.deleted().parts()).isEqualTo(1);
        assertThat(report.skipped()).isEmpty();
        Map<String, AttributeValue> item = rig.get(client.dynamoDbClient());
        for (Layer layer : layers) {
            AttributeValue envelope = item.get("v");
            item = client.unpack(
                    rig.table,
                    layer == Layer.TEXT
                            ? with(
                                    item,
                                    "v",
                                    CleanupRig.binary(Base64.getDecoder().decode(envelope.s())))
                            : item);
        }
        assertThat(item).containsEntry("v", value);
    }

    @ParameterizedTest
    @MethodSource("stacks")
    void verifyReportsTheRowWithItsRemedy(List<Layer> layers) {
        stack(layers);

        assertThat(problems()).singleElement().satisfies(problem -> {
            assertThat(problem.cause()).isEqualTo("PACKED_TWICE");
            assertThat(problem.message()).contains("unpack", "put");
        });
    }

    @Test
    void theRemedyMendsARowThatHasNoParts() {
        AttributeValue text = AttributeValue.fromS("text ".repeat(5_000));
        put(Rule.compressed(), text);
        wrap(Layer.WRAPPED);
        assertThat(problems()).extracting(ItemJob.Problem::cause).containsExactly("PACKED_TWICE");

        rig.put(client.dynamoDbClient(), client.unpack(rig.table, rig.get(client.dynamoDbClient())));

        assertThat(problems()).isEmpty();
        assertThat(rig.get(client.dynamoDbClient())).containsEntry("v", text);
    }

    @Test
    void verifySaysWhenTheInnerValueIsLost() {
        stack(List.of(Layer.WRAPPED));
        rig.objects()
                .forEach(name -> Rig.SERVERS
                        .s3()
                        .deleteObject(delete -> delete.bucket(rig.bucket).key(name)));

        assertThat(problems())
                .singleElement()
                .satisfies(problem -> assertThat(problem.message()).contains("packed twice", "is missing"));
    }

    @Test
    void lookAlikesAreNeitherReportedNorADoubt() {
        Rig other = new Rig();
        other.put(other.client(Rule.offloaded()), item("v", value));
        AttributeValue othersEnvelope = other.get(Rig.RAW).get("v");
        byte[] damaged = othersEnvelope.b().asByteArray();
        damaged[20]++;

        for (AttributeValue lookAlike :
                List.of(AttributeValue.fromS("/OutsizeEnv/mine"), CleanupRig.binary(damaged), othersEnvelope)) {
            put(Rule.offloaded(), value);
            rig.put(client.dynamoDbClient(), item("v", lookAlike));

            assertThat(problems()).isEmpty();
            assertThat(cleanUp(client).deleted().parts()).isEqualTo(1);
        }
    }

    @Test
    void aLayerThatCannotBeReadKeepsTheItemsParts() {
        put(Rule.split(), value);
        wrap(Layer.OBJECT);

        CleanupReport report = assertThrows(
                        CleanupException.class, () -> cleanUp(rig.withoutStore().build()))
                .report();

        assertThat(report.skipped()).containsOnlyKeys(SkipReason.UNREADABLE_ITEM);
        assertThat(report.deleted().parts()).isZero();
    }

    @Test
    void aLayerThatThePolicyForbidsToReadIsADoubtAndNoFailure() {
        stack(List.of(Layer.PART_ROWS));
        Faults faults = new Faults();
        faults.onRequest(BatchGetItemRequest.class, get -> {
            if (!get.requestItems().get(rig.table).keys().equals(List.of(key("a", "1")))) {
                throw DynamoDbException.builder()
                        .statusCode(400)
                        .awsErrorDetails(AwsErrorDetails.builder()
                                .errorCode("AccessDeniedException")
                                .build())
                        .build();
            }
            return get;
        });
        try (DynamoDbClient denied = Rig.SERVERS
                .configure(DynamoDbClient.builder())
                .overrideConfiguration(c -> c.addExecutionInterceptor(faults))
                .build()) {
            OutsizeClient job = rig.builder().dynamoDbClient(denied).build();

            assertThat(cleanUp(job).skipped()).containsOnlyKeys(SkipReason.UNREADABLE_ITEM);
            assertThat(job.maintenance(rig.table).eraseItem(key("a", "1")).objects())
                    .isOne();
        }
    }

    @Test
    void tooManyLayersKeepTheItemsParts() {
        stack(Collections.nCopies(20, Layer.WRAPPED));

        assertThat(cleanUp(client).skipped()).containsOnlyKeys(SkipReason.UNREADABLE_ITEM);
        assertThat(problems()).extracting(ItemJob.Problem::cause).containsExactly("PACKED_TWICE");
    }

    @Test
    void eraseReachesTheInnerPartsOrRefuses() {
        stack(List.of(Layer.WRAPPED, Layer.PART_ROWS));
        Map<String, AttributeValue> key = key("a", "1");

        assertThatThrownBy(
                        () -> rig.withoutStore().build().maintenance(rig.table).eraseItem(key))
                .hasMessageContaining("Nothing was erased");
        client.maintenance(rig.table).eraseItem(key);

        rig.assertNothingWritten();
    }

    @Test
    void adoptDoesNotPassOverInnerParts() {
        stack(List.of(Layer.WRAPPED));
        Rig copy = new Rig();
        copy.put(Rig.RAW, rig.get(Rig.RAW));

        assertThat(client.maintenance(copy.table).adopt(rig.table).run().problems())
                .singleElement()
                .satisfies(problem -> assertThat(problem.message()).contains("packed twice"));
    }

    private void stack(List<Layer> layers) {
        put(Rule.offloaded(), value);
        layers.forEach(this::wrap);
    }

    private void wrap(Layer layer) {
        AttributeValue envelope = rig.get(Rig.RAW).get("v");
        switch (layer) {
            case WRAPPED -> rig.put(client.dynamoDbClient(), item("v", envelope));
            case COMPRESSED -> put(Rule.compressed(), envelope);
            case PART_ROWS -> put(Rule.split(1), envelope);
            case OBJECT -> put(Rule.offloaded(1), envelope);
            case TEXT ->
                put(
                        Rule.compressed(),
                        AttributeValue.fromS(
                                Base64.getEncoder().encodeToString(envelope.b().asByteArray())));
        }
    }

    private void put(Rule rule, AttributeValue content) {
        rig.put(rig.client(rule), item("v", content));
    }

    private CleanupReport cleanUp(OutsizeClient job) {
        return job.cleanup(rig.table).retention(Duration.ZERO).writersStopped().run();
    }

    private List<ItemJob.Problem> problems() {
        return client.maintenance(rig.table).verify().run().problems();
    }
}
