package dev.outsize.internal.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromS;

import dev.outsize.Codec;
import dev.outsize.ItemSize;
import dev.outsize.ItemTooLargeException;
import dev.outsize.RequestRefusedException;
import dev.outsize.Values;
import dev.outsize.compression.Algorithm;
import dev.outsize.internal.format.Envelope;
import dev.outsize.internal.format.Frames;
import dev.outsize.internal.format.Payload;
import dev.outsize.internal.format.Pointer;
import dev.outsize.internal.table.DeclaredTable;
import dev.outsize.internal.table.Packing;
import dev.outsize.internal.table.Rules;
import dev.outsize.internal.table.Settings;
import dev.outsize.internal.table.Table;
import dev.outsize.internal.table.TableKeys;
import dev.outsize.internal.table.TableOptions;
import dev.outsize.internal.task.Runner;
import dev.outsize.internal.transport.Bucket;
import java.lang.reflect.Proxy;
import java.nio.ByteBuffer;
import java.time.Clock;
import java.time.Duration;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.ScalarAttributeType;

class PlannerTest {
    private static final Packing COMPRESSED = new Packing(Packing.Kind.COMPRESSED, Codec.DEFAULT, 0);
    private static final Packing SPLIT = new Packing(Packing.Kind.SPLIT, Codec.DEFAULT, 4096);
    private static final Packing OFFLOADED = new Packing(Packing.Kind.OFFLOADED, Codec.DEFAULT, 4096);
    private static final Packing LARGE = new Packing(Packing.Kind.LARGE, Codec.DEFAULT, 0);
    private static final int ROW_TARGET = 300 * 1024;
    private static final int MAXIMUM = 2 << 20;

    /** The planner only asks whether there is a store, so any call to it fails the test. */
    private static final Bucket UNTOUCHED = (Bucket) Proxy.newProxyInstance(
            Bucket.class.getClassLoader(), new Class<?>[] {Bucket.class}, (proxy, method, arguments) -> {
                throw new AssertionError("The planner called " + method);
            });

    private final Map<String, AttributeValue> item = new HashMap<>();
    private final Map<String, Packing> rules = new HashMap<>();
    private Bucket bucket = UNTOUCHED;
    private int rowTarget = ROW_TARGET;
    private Planner.Room room = Planner.Room.AS_IT_APPEARS;

    @ParameterizedTest
    @CsvSource({"1023,PLAIN", "1024,PLAIN", "1025,COMPRESSED"})
    void compressionStartsWhereItSavesAWriteUnit(int rowSize, Tier tier) {
        put("a", COMPRESSED, text(rowSize - 1));
        assertThat(tier("a")).isEqualTo(tier);
    }

    @Test
    void compressionThatSavesBytesButNoUnitIsUndone() {
        put("a", COMPRESSED, text(500));
        item.put("b", noise(1100));
        assertThat(plan().packed()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"4095,PLAIN,PLAIN", "4096,PLAIN,PLAIN", "4097,SPLIT,OFFLOADED"})
    void aValueLeavesTheRowOncePastItsThreshold(int size, Tier split, Tier offloaded) {
        put("a", SPLIT, noise(size));
        put("b", OFFLOADED, noise(size));
        assertThat(List.of(tier("a"), tier("b"))).containsExactly(split, offloaded);
    }

    @Test
    void theThresholdAppliesToTheCompressedSize() {
        put("a", SPLIT, text(100_000));
        assertThat(tier("a")).isEqualTo(Tier.COMPRESSED);
    }

    @ParameterizedTest
    @CsvSource({"-1,PLAIN", "0,PLAIN", "1,OFFLOADED"})
    void aLargeValueLeavesOnceTheRowPassesItsTarget(int over, Tier tier) {
        rowTarget = 100_000;
        put("a", LARGE, noise(rowTarget - 1 + over));
        assertThat(tier("a")).isEqualTo(tier);
    }

    @Test
    void theLargestStoredValueLeavesFirstAndGoesToRowsIfThereIsNoStore() {
        bucket = null;
        put("a", LARGE, noise(150_000));
        put("b", LARGE, noise(200_000));
        put("c", LARGE, text(900_000));
        assertThat(List.of(tier("a"), tier("b"), tier("c"))).containsExactly(Tier.PLAIN, Tier.SPLIT, Tier.COMPRESSED);
    }

    @Test
    void aValueUnderItsThresholdLeavesARowThatWouldNotFit() {
        put("a", SPLIT, noise(3000));
        item.put("b", noise(ItemSize.LIMIT - 1000));
        assertThat(tier("a")).isEqualTo(Tier.SPLIT);
    }

    @Test
    void withNoRoomEverythingLeavesThatMayAndIsLargerThanAPointer() {
        room = Planner.Room.NONE;
        put("a", LARGE, noise(1000));
        put("b", COMPRESSED, text(500));
        put("c", SPLIT, noise(50));
        assertThat(List.of(tier("a"), tier("b"), tier("c")))
                .containsExactly(Tier.OFFLOADED, Tier.COMPRESSED, Tier.PLAIN);
    }

    @Test
    void aRowOneByteOverTheLimitIsRefusedWithTheRemedy() {
        put("a", COMPRESSED, noise(ItemSize.LIMIT - 1));
        assertThat(tier("a")).isEqualTo(Tier.PLAIN);
        put("a", COMPRESSED, noise(ItemSize.LIMIT));
        assertThatThrownBy(this::plan)
                .isInstanceOf(ItemTooLargeException.class)
                .hasMessageContainingAll("\"a\" (409,601 bytes)", "@Large");
    }

    @Test
    void anItemOverTheMaximumIsRefusedHoweverWellItCompresses() {
        put("a", LARGE, text(MAXIMUM - 1));
        assertThat(tier("a")).isEqualTo(Tier.COMPRESSED);
        put("a", LARGE, text(MAXIMUM));
        assertThatThrownBy(this::plan).isInstanceOf(ItemTooLargeException.class).hasMessageContaining("maxItemSize");
    }

    @Test
    void aValueLikeAnEnvelopeIsWrappedUnlessItIsAKey() {
        item.putAll(Map.of("pk", Envelope.PREFIX, "a", Envelope.PREFIX, "b", fromS("/OutsizeEnv/")));
        assertThat(List.of(tier("pk"), tier("a"), tier("b")))
                .containsExactly(Tier.PLAIN, Tier.COMPRESSED, Tier.COMPRESSED);
        item.put("indexed", Envelope.PREFIX);
        assertThatThrownBy(this::plan)
                .isInstanceOf(RequestRefusedException.class)
                .hasMessageContaining("an index key");
    }

    @Test
    void onlyAValueBoundForTheStoreTradesSizeForSpeed() {
        AttributeValue numbers = fromS(
                new Random(1).ints(100_000, 0, 1000).mapToObj(Integer::toString).collect(Collectors.joining(" ")));
        put("a", SPLIT, numbers);
        put("b", LARGE, numbers);
        put("c", OFFLOADED, numbers);
        Map<String, Integer> stored = new HashMap<>();
        plan().packed()
                .forEach(each -> stored.put(each.attribute(), each.frames().storedLength()));

        assertThat(stored.get("a")).isEqualTo(stored.get("b")).isLessThan(stored.get("c"));
        assertThat(stored.get("c")).isLessThan(numbers.s().length() * 2 / 3);
    }

    @Test
    void aValueThatThoroughCompressionKeepsInTheRowStaysThere() {
        AttributeValue log = fromS(IntStream.range(0, 1000)
                .mapToObj(i -> "INFO Partition " + i
                        + " changed from offline to online, as the controller of this cluster had asked\n")
                .collect(Collectors.joining()));
        put("a", SPLIT, log);
        put("b", OFFLOADED, log);

        assertThat(log.s().length()).isGreaterThan(16 * 4096);
        assertThat(plan().packed()).extracting(Tier::of).containsExactly(Tier.COMPRESSED, Tier.COMPRESSED);
        assertThat(plan().packed().stream()
                        .map(each -> each.frames().storedLength())
                        .distinct())
                .hasSize(1);
    }

    @Test
    void aRowThatFitsOnlyWithTheDefaultGzipInOneFrameIsWrittenSo() {
        // Each frame has to spell out the repeated stretch once.
        byte[] stretch = Values.noise(20_000);
        ByteBuffer repeats = ByteBuffer.allocate(40 * stretch.length);
        while (repeats.hasRemaining()) {
            repeats.put(stretch);
        }
        byte[] value = repeats.array();
        int block = Algorithm.GZIP.compressor(Algorithm.Goal.SMALLEST).compress(value, 0, value.length).length;
        Frames tight = Runner.shared()
                .run(Frames.compress(Payload.of(Values.binary(value), MAXIMUM), Codec.GZIP, Frames.Effort.SMALLEST));
        assertThat(tight.inlineSize()).isBetween(block, block + 32);
        int rest = ItemSize.LIMIT - "ab".length() - tight.inlineSize();
        put("a", COMPRESSED, Values.binary(value));
        assertThat(plan().row().total()).isGreaterThan(block + stretch.length / 2);

        item.put("b", noise(rest));
        assertThat(plan().row().total()).isEqualTo(ItemSize.LIMIT);
        assertThat(plan().packed().get(0).frames().inlineSize()).isEqualTo(tight.inlineSize());

        item.put("b", noise(rest + 1));
        assertThatThrownBy(this::plan).isInstanceOf(ItemTooLargeException.class);

        item.remove("b");
        room = Planner.Room.NONE;
        assertThat(plan().row().total()).isEqualTo(ItemSize.LIMIT - 1 - rest);
    }

    @Test
    void zstandardFindsADistantRepeat() {
        String half = Base64.getEncoder().encodeToString(Values.noise(300_000));
        put("a", new Packing(Packing.Kind.LARGE, Codec.ZSTD, 0), fromS(half.repeat(2)));
        assertThat(plan().packed().get(0).frames().storedLength()).isLessThan(350_000);
    }

    @Test
    void anItemOverTheMaximumIsRefusedWithItsSize() {
        for (String attribute : List.of("a", "b", "c", "d")) {
            put(attribute, LARGE, fromS("€".repeat(MAXIMUM / 4)));
        }

        assertThatThrownBy(this::plan)
                .isInstanceOf(ItemTooLargeException.class)
                .hasMessageContainingAll("6,291,460 bytes", "maxItemSize");
    }

    @Test
    void aValueThatCannotBePackedIsNamed() {
        put("a", LARGE, fromS("x".repeat(500_000) + "\uD800"));
        assertThatThrownBy(this::plan)
                .isInstanceOf(RequestRefusedException.class)
                .hasMessageContainingAll("\"a\"", "surrogate");
    }

    @Property(seed = "1", tries = 60)
    void valuesThatMayLeaveAlwaysFitAndTheRowIsCountedAsStored(@ForAll Random random) {
        item.clear();
        for (int i = random.nextInt(8); i >= 0; i--) {
            int size = random.nextInt(1 << random.nextInt(5, 19));
            put(
                    "a" + i,
                    List.of(SPLIT, OFFLOADED, LARGE).get(random.nextInt(3)),
                    random.nextBoolean() ? noise(size) : text(size));
        }
        Plan plan = plan();
        Map<String, AttributeValue> row = new HashMap<>(item);
        plan.packed()
                .forEach(each -> row.put(
                        each.attribute(),
                        each.place() != null
                                ? noise(Pointer.maxEnvelopeSize("items"))
                                : each.frames().inline().toValue()));

        assertThat(plan.row().total()).isEqualTo(ItemSize.of(row)).isLessThanOrEqualTo(ROW_TARGET);
        assertThat(plan.row().total()).isLessThanOrEqualTo(plan.item().total());
    }

    private void put(String attribute, Packing rule, AttributeValue value) {
        rules.put(attribute, rule);
        item.put(attribute, value);
    }

    private Tier tier(String attribute) {
        return plan().packed().stream()
                .filter(each -> each.attribute().equals(attribute))
                .map(Tier::of)
                .findFirst()
                .orElse(Tier.PLAIN);
    }

    private Plan plan() {
        return Runner.shared().run(Planner.plan(table(), settings(), item, Map.of(), room, Planner.Unchanged.NONE));
    }

    private Table table() {
        Rules all = new Rules(rules, null, Map.of("indexed", "an index key"), Set.of(), Set.of());
        TableOptions options =
                new TableOptions(all, List.of(), rowTarget, 256 * 1024, null, false, false, Set.of(), Map.of());
        return new DeclaredTable(
                "items", "items", new TableKeys("pk", ScalarAttributeType.B, null, null), all, options);
    }

    private Settings settings() {
        return new Settings(
                bucket,
                Codec.GZIP,
                MAXIMUM,
                Duration.ofHours(1),
                Duration.ZERO,
                false,
                null,
                List.of(),
                alarm -> {},
                ItemSize.LIMIT,
                MAXIMUM,
                4,
                Runner.shared(),
                Clock.systemUTC(),
                new Random(1),
                new java.util.concurrent.ConcurrentHashMap<>());
    }

    private static AttributeValue text(int length) {
        return fromS("x".repeat(length));
    }

    private static AttributeValue noise(int length) {
        return Values.binary(Values.noise(length));
    }

    enum Tier {
        PLAIN,
        COMPRESSED,
        SPLIT,
        OFFLOADED;

        static Tier of(Candidate packed) {
            return packed.place() == null ? COMPRESSED : packed.place().isTable() ? SPLIT : OFFLOADED;
        }
    }
}
