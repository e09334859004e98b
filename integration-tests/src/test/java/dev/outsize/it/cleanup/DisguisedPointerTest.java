package dev.outsize.it.cleanup;

import static dev.outsize.it.Data.item;
import static dev.outsize.it.Data.key;
import static dev.outsize.it.Data.noise;
import static dev.outsize.it.Data.prose;
import static dev.outsize.it.cleanup.CleanupRig.binary;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromL;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromM;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromN;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromS;

import dev.outsize.CleanupReport;
import dev.outsize.OutsizeClient;
import dev.outsize.Rule;
import dev.outsize.UnreadableValueException;
import dev.outsize.UnreadableValueException.Reason;
import dev.outsize.it.Rig;
import dev.outsize.maintenance.ItemJob;
import dev.outsize.testkit.LocalServersExtension;
import java.time.Duration;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;

/** Rows that a client without Outsize read, and wrote back with the envelope in another encoding. */
@ExtendWith(LocalServersExtension.class)
class DisguisedPointerTest {
    enum Encoding {
        /** What a get and a put with version 1 of the AWS CLI do. */
        BASE64,
        BASE64_TWICE,
        BASE64_OFTEN,
        BASE64_IN_LINES,
        STRING_OF_BASE64_TWICE,
        NUMBERS,
        SIGNED_NUMBERS,
        NUMBERS_OF_BASE64,
        UINT8_ARRAY,
        NODE_BUFFER;

        AttributeValue of(byte[] bytes) {
            return switch (this) {
                case BASE64 -> binary(base64(bytes, 1));
                case BASE64_TWICE -> binary(base64(bytes, 2));
                case BASE64_OFTEN -> binary(base64(bytes, 20));
                case BASE64_IN_LINES -> binary(Base64.getMimeEncoder().encode(bytes));
                case STRING_OF_BASE64_TWICE -> fromS(Base64.getEncoder().encodeToString(base64(bytes, 1)));
                case NUMBERS -> numbers(bytes, 0xff);
                case SIGNED_NUMBERS -> numbers(bytes, -1);
                case NUMBERS_OF_BASE64 -> NUMBERS.of(base64(bytes, 1));
                case UINT8_ARRAY ->
                    fromM(IntStream.range(0, bytes.length)
                            .boxed()
                            .collect(Collectors.toMap(String::valueOf, i -> fromN("" + (bytes[i] & 0xff)))));
                case NODE_BUFFER -> fromM(Map.of("type", fromS("Buffer"), "data", NUMBERS.of(bytes)));
            };
        }

        private static byte[] base64(byte[] bytes, int times) {
            return times == 0 ? bytes : base64(Base64.getEncoder().encode(bytes), times - 1);
        }

        private static AttributeValue numbers(byte[] bytes, int mask) {
            return fromL(IntStream.range(0, bytes.length)
                    .mapToObj(i -> fromN("" + (bytes[i] & mask)))
                    .toList());
        }
    }

    private final Rig rig = new Rig();
    private final OutsizeClient client = rig.builder().build();
    private final AttributeValue value = noise(5_000);

    @ParameterizedTest
    @EnumSource
    void theCleanUpKeepsItsPartsAndNoOthers(Encoding encoding) {
        store(rig, Rule.offloaded(), noise(6_000));
        byte[] envelope = store(rig, Rule.offloaded(), value);
        rig.put(Rig.RAW, item("v", encoding.of(envelope)));

        assertThat(cleanUp(rig).deleted().parts()).isOne();

        rig.put(Rig.RAW, item("v", binary(envelope)));
        assertThat(rig.get(client.dynamoDbClient())).containsEntry("v", value);
    }

    @ParameterizedTest
    @EnumSource
    void aReadFailsAndVerifyListsTheItem(Encoding encoding) {
        for (Rule rule :
                List.of(Rule.compressed(), Rule.split(0), Rule.offloaded(0).incremental())) {
            rig.put(Rig.RAW, item("v", encoding.of(store(rig, rule, fromS("text ".repeat(2_000))))));

            assertWrittenBack(() -> rig.get(client.dynamoDbClient()));
            assertWrittenBack(() -> client.dynamoDbClient().scan(scan -> scan.tableName(rig.table)));
            assertThat(problems(rig)).singleElement().satisfies(problem -> {
                assertThat(problem.cause()).isEqualTo("WRITTEN_BACK_AS_STRING");
                assertThat(problem.key()).isEqualTo(key("a", "1"));
            });
        }
    }

    @Test
    void theRemedyInTheErrorMendsIt() {
        rig.put(Rig.RAW, item("v", Encoding.BASE64_TWICE.of(store(rig, Rule.split(), value))));
        cleanUp(rig);

        byte[] bytes = rig.get(Rig.RAW).get("v").b().asByteArray();
        while (bytes[0] != (byte) 0xfc) {
            bytes = Base64.getMimeDecoder().decode(bytes);
        }
        rig.put(Rig.RAW, item("v", binary(bytes)));

        assertThat(rig.get(client.dynamoDbClient())).containsEntry("v", value);
        assertThat(problems(rig)).isEmpty();
    }

    /** Earlier releases stored these plain. */
    @ParameterizedTest
    @EnumSource
    void aUsersOwnValueThatOnlyLooksSoReadsAsItWasStored(Encoding encoding) {
        byte[] own = store(rig, Rule.offloaded(), value);
        byte[] changed = own.clone();
        changed[30]++;
        Rig other = new Rig();

        for (byte[] bytes : List.of(
                Arrays.copyOf(own, 9),
                changed,
                store(other, Rule.offloaded(), value),
                store(other, Rule.split(), value))) {
            rig.put(Rig.RAW, item("v", encoding.of(bytes)));

            assertThat(rig.get(client.dynamoDbClient())).containsEntry("v", encoding.of(bytes));
            assertThat(problems(rig)).isEmpty();
        }
        assertThat(cleanUp(rig).deleted().parts()).isOne();
    }

    @ParameterizedTest
    @EnumSource
    void aWholeEncodedEnvelopeThatAUserWritesReadsBackUnchanged(Encoding encoding) {
        AttributeValue mine = encoding.of(store(rig, Rule.compressed(), fromS("text ".repeat(2_000))));

        rig.put(client.dynamoDbClient(), item("v", mine));

        assertThat(rig.get(client.dynamoDbClient())).containsEntry("v", mine);
    }

    @Test
    void inARestoredTableItIsNotTakenForACopy() {
        byte[] envelope = store(rig, Rule.split(), prose(90_000));
        Rig restored = new Rig();
        rig.partRows().forEach(row -> restored.put(Rig.RAW, row));
        restored.put(Rig.RAW, item("v", Encoding.BASE64.of(envelope)));

        assertWrittenBack(() -> restored.get(restored.client(Rule.split())));
        assertThat(problems(restored)).extracting(ItemJob.Problem::cause).containsExactly("WRITTEN_BACK_AS_STRING");
        assertThat(cleanUp(restored).deleted().parts()).isZero();
    }

    @Test
    void oneThatWasThenPackedAgainStillKeepsItsParts() {
        AttributeValue disguised = Encoding.BASE64.of(store(rig, Rule.offloaded(), value));
        store(rig, Rule.split(0), disguised);

        assertThat(cleanUp(rig).deleted().parts()).isZero();
        assertThat(problems(rig)).extracting(ItemJob.Problem::cause).containsExactly("PACKED_TWICE");
    }

    private static byte[] store(Rig rig, Rule rule, AttributeValue content) {
        rig.put(rig.client(rule), item("v", content));
        return rig.get(Rig.RAW).get("v").b().asByteArray();
    }

    private static void assertWrittenBack(Runnable read) {
        assertThatThrownBy(read::run).isInstanceOfSatisfying(UnreadableValueException.class, failure -> {
            assertThat(failure.reason()).isEqualTo(Reason.WRITTEN_BACK_AS_STRING);
            assertThat(failure).hasMessageContainingAll("\"v\"", "Decode");
        });
    }

    private static CleanupReport cleanUp(Rig rig) {
        return rig.builder()
                .build()
                .cleanup(rig.table)
                .retention(Duration.ZERO)
                .writersStopped()
                .run();
    }

    private static List<ItemJob.Problem> problems(Rig rig) {
        return rig.builder().build().maintenance(rig.table).verify().run().problems();
    }
}
