package dev.outsize.internal.format;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.outsize.UnreadableValueException.Reason;
import dev.outsize.internal.task.Task;
import dev.outsize.internal.task.Unit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.SdkBytes;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;

/**
 * A value as uncompressed bytes. Equal values give equal bytes, whatever the order of their maps and sets, so that a
 * hash can tell that a value has not changed.
 */
public final class Payload {
    static final int MAX_DEPTH = 32;

    /** Hashing less than this is quicker than waking another thread. */
    static final int HASHED_ASIDE = 512 << 10;

    private static final AttributeValue TRUE = AttributeValue.fromBool(true);
    private static final AttributeValue FALSE = AttributeValue.fromBool(false);
    private static final AttributeValue NULL = AttributeValue.fromNul(true);

    private final ValueType type;
    private final byte[] bytes;
    private @Nullable Sha256 hash;

    Payload(ValueType type, byte[] bytes) {
        this.type = type;
        this.bytes = bytes;
    }

    /** Refuses a value that DynamoDB would refuse. Binary is not copied. */
    public static Payload of(AttributeValue value, int maximum) {
        ValueType type = ValueType.of(value);
        return new Payload(
                type,
                switch (type) {
                    case S -> Utf8.encode(value.s());
                    case B -> value.b().asByteArrayUnsafe();
                    default ->
                        write(new ByteWriter(1024, maximum), type, value, 1).toByteArray();
                });
    }

    public ValueType type() {
        return type;
    }

    public int length() {
        return bytes.length;
    }

    public Sha256 hash() {
        if (hash == null) {
            hash = Sha256.of(bytes);
        }
        return hash;
    }

    byte[] bytes() {
        return bytes;
    }

    /** As {@link #toValue}, with a very long string decoded on every core. */
    Task<AttributeValue> decode() {
        return upToLastStep().then(Task::compute);
    }

    /** The last step, which joins a very long string's slices, does not hold on to the payload. That saves a third of the heap. */
    private Task<Supplier<AttributeValue>> upToLastStep() {
        return type == ValueType.S && bytes.length > LongString.DECODED_WHOLE
                ? LongString.decode(bytes).map(slices -> () -> AttributeValue.fromS(String.join("", slices)))
                : Task.compute(this::toValue).map(value -> () -> value);
    }

    /** As {@link #decode()}, for a payload that must have this hash. A long one is hashed on another core meanwhile. */
    Task<AttributeValue> decode(Sha256 expected) {
        Task<Unit> check = Task.compute(() -> {
            if (!hash().startsWith(expected)) {
                throw FormatException.damaged(Reason.ALTERED_PART, "The value fails its SHA-256 check");
            }
            return Unit.UNIT;
        });
        if (type == ValueType.B || bytes.length < HASHED_ASIDE) {
            return check.then(sound -> upToLastStep()).then(Task::compute);
        }
        // If decoding fails, the hash is checked first: a wrong hash is the better explanation.
        Task<Supplier<AttributeValue>> value = upToLastStep()
                .recover(
                        FormatException.class,
                        fault -> check.map(sound -> {
                            throw fault;
                        }));
        return Task.all(List.of(value, check.<Supplier<AttributeValue>>map(sound -> () -> NULL)), Task.cores())
                .then(both -> Task.compute(both.get(0)));
    }

    public AttributeValue toValue() {
        if (type == ValueType.S) {
            return AttributeValue.fromS(Utf8.decode(bytes, 0, bytes.length));
        } else if (type == ValueType.B) {
            return AttributeValue.fromB(SdkBytes.fromByteArrayUnsafe(bytes));
        }
        ByteReader in = new ByteReader(bytes, 0);
        AttributeValue value = read(in, type, 1);
        in.end();
        return value;
    }

    static ByteWriter writeTagged(ByteWriter out, AttributeValue value, int depth) {
        ValueType type = ValueType.of(value);
        return write(out.u8(type.code), type, value, depth);
    }

    private static ByteWriter write(ByteWriter out, ValueType type, AttributeValue value, int depth) {
        if (depth > MAX_DEPTH) {
            throw tooDeep();
        }
        return switch (type) {
            case S -> out.text(value.s());
            case N -> out.text(Numbers.normalise(value.n()));
            case B -> out.sized(value.b().asByteArrayUnsafe());
            case BOOL -> out.u8(value.bool() ? 1 : 0);
            case NULL -> {
                if (!value.nul()) {
                    throw refused("A NULL value is false", "Set it to true");
                }
                yield out;
            }
            case L -> {
                out.varint(value.l().size());
                value.l().forEach(element -> writeTagged(out, element, depth + 1));
                yield out;
            }
            case M -> writeMap(out, value.m(), depth);
            case SS -> writeSet(out, value.ss(), Utf8::encode);
            case NS ->
                writeSet(out, value.ns(), number -> Numbers.normalise(number).getBytes(US_ASCII));
            case BS -> writeSet(out, value.bs(), SdkBytes::asByteArrayUnsafe);
        };
    }

    private static ByteWriter writeMap(ByteWriter out, Map<String, AttributeValue> map, int depth) {
        List<Map.Entry<byte[], AttributeValue>> entries = new ArrayList<>(map.size());
        map.forEach((name, member) -> {
            if (name == null || name.isEmpty() || member == null) {
                throw refused("A map has an empty key or a null value", "Leave that entry out");
            }
            entries.add(Map.entry(Utf8.encode(name), member));
        });
        entries.sort(Map.Entry.comparingByKey(Arrays::compareUnsigned));
        out.varint(entries.size());
        entries.forEach(entry -> writeTagged(out.sized(entry.getKey()), entry.getValue(), depth + 1));
        return out;
    }

    private static <T> ByteWriter writeSet(ByteWriter out, List<T> members, Function<T, byte[]> encode) {
        if (members.isEmpty()) {
            throw refused("A set is empty", "Use null or a list instead");
        }
        Set<byte[]> sorted = new TreeSet<>(Arrays::compareUnsigned);
        for (T member : members) {
            if (member == null || !sorted.add(encode.apply(member))) {
                throw refused("A set has a null or repeated member", "Remove it, or use a list");
            }
        }
        out.varint(sorted.size());
        sorted.forEach(out::sized);
        return out;
    }

    static AttributeValue readTagged(ByteReader in, int depth) {
        return read(in, ValueType.fromCode(in.u8()), depth);
    }

    private static AttributeValue read(ByteReader in, ValueType type, int depth) {
        if (depth > MAX_DEPTH) {
            throw FormatException.corrupt("The value is nested more than " + MAX_DEPTH + " levels deep");
        }
        return switch (type) {
            case S -> AttributeValue.fromS(in.text());
            case N -> AttributeValue.fromN(Numbers.read(in));
            case B -> AttributeValue.fromB(SdkBytes.fromByteArrayUnsafe(in.sized()));
            case BOOL ->
                switch (in.u8()) {
                    case 0 -> FALSE;
                    case 1 -> TRUE;
                    default -> throw FormatException.corrupt("A boolean is neither 0 nor 1");
                };
            case NULL -> NULL;
            case L -> AttributeValue.fromL(readAll(in, () -> readTagged(in, depth + 1)));
            case M -> {
                Map<String, AttributeValue> map = new LinkedHashMap<>();
                for (int left = in.count(); left > 0; left--) {
                    if (map.put(in.text(), readTagged(in, depth + 1)) != null) {
                        throw FormatException.corrupt("A map repeats a key");
                    }
                }
                yield AttributeValue.fromM(map);
            }
            case SS -> AttributeValue.fromSs(readAll(in, in::text));
            case NS -> AttributeValue.fromNs(readAll(in, () -> Numbers.read(in)));
            case BS -> AttributeValue.fromBs(readAll(in, () -> SdkBytes.fromByteArrayUnsafe(in.sized())));
        };
    }

    private static <T> List<T> readAll(ByteReader in, Supplier<T> member) {
        List<T> members = new ArrayList<>();
        for (int left = in.count(); left > 0; left--) {
            members.add(member.get());
        }
        return members;
    }

    static Invalid tooDeep() {
        return refused("A value is nested more than " + MAX_DEPTH + " levels deep", "Flatten it");
    }

    private static Invalid refused(String problem, String remedy) {
        return Invalid.parameter(problem + ", so DynamoDB would refuse it. " + remedy + ".");
    }

    /** Goes past a tagged value without building it. */
    static void skipTagged(ByteReader in, int depth) {
        ValueType type = ValueType.fromCode(in.u8());
        if (depth > MAX_DEPTH) {
            throw FormatException.corrupt("The value is nested more than " + MAX_DEPTH + " levels deep");
        }
        switch (type) {
            case S, N, B -> in.skipSized();
            case BOOL -> in.u8();
            case NULL -> {}
            case L, M, SS, NS, BS -> {
                for (int left = in.count(); left > 0; left--) {
                    if (type != ValueType.L) {
                        in.skipSized();
                    }
                    if (type == ValueType.L || type == ValueType.M) {
                        skipTagged(in, depth + 1);
                    }
                }
            }
        }
    }
}
