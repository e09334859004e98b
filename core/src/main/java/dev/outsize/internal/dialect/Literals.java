package dev.outsize.internal.dialect;

import dev.outsize.internal.format.Invalid;
import dev.outsize.internal.format.Numbers;
import dev.outsize.internal.format.ValueType;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.ListIterator;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;

/** Reads the values in a PartiQL statement. Each {@code ?} takes the next parameter. */
final class Literals {
    private static final int MAX_DEPTH = 32;

    private final Words words;
    private final ListIterator<AttributeValue> parameters;

    Literals(Words words, List<AttributeValue> parameters) {
        this.words = words;
        this.parameters = parameters.listIterator();
    }

    AttributeValue next() {
        return next(0);
    }

    void requireAllUsed() {
        if (parameters.hasNext()) {
            throw mismatch();
        }
    }

    private AttributeValue next(int depth) {
        if (depth > MAX_DEPTH) {
            throw Invalid.request("Nesting Levels have exceeded supported limits");
        } else if (words.accept("?")) {
            AttributeValue parameter = parameters.hasNext() ? parameters.next() : null;
            if (parameter == null) {
                throw mismatch();
            }
            return parameter;
        } else if (words.peek(0).kind() == Words.Kind.STRING) {
            return AttributeValue.fromS(words.take(Words.Kind.STRING, "a string"));
        } else if (words.accept("NULL")) {
            return AttributeValue.fromNul(true);
        } else if (words.accept("TRUE")) {
            return AttributeValue.fromBool(true);
        } else if (words.accept("FALSE")) {
            return AttributeValue.fromBool(false);
        } else if (words.accept("[")) {
            return AttributeValue.fromL(until("]", () -> next(depth + 1)));
        } else if (words.accept("<<")) {
            return set(until(">>", () -> next(depth + 1)));
        } else if (words.accept("{")) {
            return map(until("}", () -> member(depth + 1)));
        }
        String sign = words.accept("-") ? "-" : words.accept("+") ? "+" : "";
        return AttributeValue.fromN(Numbers.normalise(sign + words.take(Words.Kind.NUMBER, "a value")));
    }

    private Map.Entry<String, AttributeValue> member(int depth) {
        String name = next(depth).s();
        if (name == null) {
            throw Words.malformed("A map's keys must be strings in single quotes");
        }
        words.expect(":");
        return Map.entry(name, next(depth));
    }

    private <T> List<T> until(String close, Supplier<T> element) {
        List<T> elements = new ArrayList<>();
        if (!words.accept(close)) {
            do {
                elements.add(element.get());
            } while (words.accept(","));
            words.expect(close);
        }
        return elements;
    }

    private static AttributeValue map(List<Map.Entry<String, AttributeValue>> members) {
        return AttributeValue.fromM(members.stream()
                .collect(Collectors.toMap(
                        Map.Entry::getKey,
                        Map.Entry::getValue,
                        (first, second) -> {
                            throw Invalid.request("Duplicate keys in tuples are not supported");
                        },
                        LinkedHashMap::new)));
    }

    private static AttributeValue set(List<AttributeValue> members) {
        List<ValueType> types = members.stream().map(ValueType::of).distinct().toList();
        return switch (types.size() == 1 ? types.get(0) : ValueType.NULL) {
            case S ->
                AttributeValue.fromSs(members.stream().map(AttributeValue::s).toList());
            case N ->
                AttributeValue.fromNs(members.stream().map(AttributeValue::n).toList());
            case B ->
                AttributeValue.fromBs(members.stream().map(AttributeValue::b).toList());
            default ->
                throw Invalid.request("A set must have members, which are all strings, all numbers or all binary");
        };
    }

    private static Invalid mismatch() {
        return Invalid.request("Number of parameters in request and statement don't match.");
    }
}
