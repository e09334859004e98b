package dev.outsize.internal.expression;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A word, placeholder or symbol of an expression, at its place in the text. */
record Token(String text, int start) {
    private static final Set<String> KEYWORDS = Set.of("AND", "OR", "NOT", "BETWEEN", "IN");

    private static final Set<String> PAIRS = Set.of("<=", ">=", "<>");

    /** Stands beyond the end of an expression. */
    static final Token NONE = new Token(" ", -1);

    static List<Token> split(String text) {
        List<Token> tokens = new ArrayList<>();
        int end = 0;
        while (end < text.length()) {
            int start = end++;
            char first = text.charAt(start);
            if (isWordPart(first) || first == '#' || first == ':') {
                while (end < text.length() && isWordPart(text.charAt(end))) {
                    end++;
                }
            } else if (end < text.length() && PAIRS.contains(text.substring(start, end + 1))) {
                end++;
            }
            if (" \t\n\r".indexOf(first) < 0) {
                tokens.add(new Token(text.substring(start, end), start));
            }
        }
        return tokens;
    }

    /** Whether any of the expressions has this placeholder as a token. Its first character always starts one. */
    static boolean occursIn(@Nullable String[] expressions, String placeholder) {
        for (String text : expressions) {
            for (int at = text == null ? -1 : text.indexOf(placeholder);
                    text != null && at >= 0;
                    at = text.indexOf(placeholder, at + 1)) {
                int end = at + placeholder.length();
                if (end == text.length() || !isWordPart(text.charAt(end))) {
                    return true;
                }
            }
        }
        return false;
    }

    int end() {
        return start + text.length();
    }

    boolean is(String expected) {
        return text.equalsIgnoreCase(expected);
    }

    boolean isValue() {
        return text.charAt(0) == ':' && text.length() > 1;
    }

    boolean isIndex() {
        return text.length() <= 10
                && text.chars().allMatch(Token::isDigit)
                && Long.parseLong(text) <= Integer.MAX_VALUE;
    }

    /** An attribute's name or placeholder, or the name of a function. */
    boolean isName() {
        char first = text.charAt(0);
        return (first == '#' && text.length() > 1)
                || (isWordPart(first) && !isDigit(first) && !KEYWORDS.contains(text.toUpperCase(Locale.ROOT)));
    }

    private static boolean isWordPart(char c) {
        return c == '_' || isDigit(c) || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
    }

    private static boolean isDigit(int c) {
        return c >= '0' && c <= '9';
    }

    /** The operators and functions in an expression, as DynamoDB counts them towards its limit. */
    static int operators(String expression) {
        List<Token> tokens = split(expression);
        int count = 0;
        for (int i = 0; i < tokens.size(); i++) {
            Token token = tokens.get(i);
            boolean function =
                    token.isName() && i + 1 < tokens.size() && tokens.get(i + 1).is("(");
            count += function
                            || KEYWORDS.contains(token.text.toUpperCase(Locale.ROOT))
                            || "<=>+-".indexOf(token.text.charAt(0)) >= 0
                    ? 1
                    : 0;
        }
        return count;
    }
}
