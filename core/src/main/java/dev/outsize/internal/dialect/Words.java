package dev.outsize.internal.dialect;

import dev.outsize.internal.format.Invalid;
import dev.outsize.internal.format.Printable;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The tokens of a PartiQL statement, and a place among them. */
final class Words {
    private static final int MAX_CHARACTERS = 8192;
    private static final Set<String> KEYWORDS = Set.of(
            "AND AS ASC BETWEEN BY DELETE DESC EXISTS FALSE FROM IN INSERT INTO IS LIMIT MISSING NOT NULL OR ORDER REMOVE RETURNING SELECT SET TRUE UPDATE VALUE WHERE"
                    .split(" "));
    private static final Pattern UNQUOTED = Pattern.compile(
            "(?<skip>\\s++|--[^\\r\\n]*+|/\\*(?s:.*?)\\*/)|(?<word>[A-Za-z_$][\\w$]*+)|(?<number>(?:\\d++\\.?+\\d*+|\\.\\d++)(?:[eE][+-]?+\\d++)?+)|<<|>>|<=|>=|<>|!=|[-+*=<>(),.:;?\\[\\]{}]");
    private static final Word END = new Word(Kind.SYMBOL, "<EOF>");

    enum Kind {
        WORD,
        QUOTED_NAME,
        STRING,
        NUMBER,
        SYMBOL
    }

    /** The text is without its quotes. */
    record Word(Kind kind, String text) {}

    private final List<Word> words = new ArrayList<>();
    private int position;

    Words(@Nullable String statement) {
        if (statement == null || statement.isEmpty() || statement.length() > MAX_CHARACTERS) {
            throw Invalid.member("statement", "Member must have length from 1 to " + MAX_CHARACTERS);
        }
        Matcher next = UNQUOTED.matcher(statement);
        for (int at = 0; at < statement.length(); ) {
            char first = statement.charAt(at);
            if (first == '"' || first == '\'') {
                at = addQuoted(statement, at, first);
            } else if (next.region(at, statement.length()).lookingAt()) {
                if (next.start("skip") < 0) {
                    words.add(new Word(
                            next.start("word") >= 0 ? Kind.WORD : next.start("number") >= 0 ? Kind.NUMBER : Kind.SYMBOL,
                            next.group()));
                }
                at = next.end();
            } else {
                throw malformed("Unexpected character at " + (at + 1));
            }
        }
    }

    /** Inside quotes, two quotes stand for one. */
    private int addQuoted(String statement, int start, char quote) {
        int end = statement.indexOf(quote, start + 1);
        while (end >= 0 && end + 1 < statement.length() && statement.charAt(end + 1) == quote) {
            end = statement.indexOf(quote, end + 2);
        }
        if (end < 0) {
            throw malformed("The quote at " + (start + 1) + " is not closed");
        }
        String one = String.valueOf(quote);
        words.add(new Word(
                quote == '"' ? Kind.QUOTED_NAME : Kind.STRING,
                statement.substring(start + 1, end).replace(one + one, one)));
        return end + 1;
    }

    Word peek(int ahead) {
        return position + ahead < words.size() ? words.get(position + ahead) : END;
    }

    /** Whether a keyword or symbol is this far ahead. */
    boolean has(int ahead, String expected) {
        Word word = peek(ahead);
        return (word.kind == Kind.WORD || word.kind == Kind.SYMBOL) && word.text.equalsIgnoreCase(expected);
    }

    boolean accept(String expected) {
        boolean found = has(0, expected);
        position += found ? 1 : 0;
        return found;
    }

    void expect(String expected) {
        if (!accept(expected)) {
            throw unexpected(expected);
        }
    }

    String take(Kind kind, String what) {
        if (peek(0).kind != kind) {
            throw unexpected(what);
        }
        return words.get(position++).text;
    }

    boolean hasName() {
        Word word = peek(0);
        return word.kind == Kind.QUOTED_NAME
                || (word.kind == Kind.WORD && !KEYWORDS.contains(word.text.toUpperCase(Locale.ROOT)));
    }

    String name() {
        if (!hasName()) {
            throw unexpected("a name");
        }
        return words.get(position++).text;
    }

    void expectEnd() {
        accept(";");
        if (position < words.size()) {
            throw unexpected("the end of the statement");
        }
    }

    /** It does not show a value, which may be private. */
    Invalid unexpected(String expected) {
        Word word = peek(0);
        return malformed("Expected " + expected + ", but found "
                + (word.kind == Kind.STRING || word.kind == Kind.NUMBER ? "a value" : Printable.quote(word.text)));
    }

    static Invalid malformed(String problem) {
        return Invalid.request("Statement wasn't well formed, can't be processed: " + problem);
    }
}
