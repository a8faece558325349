package dev.sluice.sql.internal.calcite;

import static org.apache.calcite.sql.parser.babel.SqlBabelParserImplConstants.*;

import dev.sluice.error.ErrorCode;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.parser.babel.Token;

/**
 * Respells PostgreSQL's tokens as ones that Calcite's grammar takes, each at the position of its source. A word that is no
 * keyword where it stands becomes a name, and so does a type with all its words; a typed literal and {@code ::} become CAST. One thread.
 */
final class Respelling {
    /** The alias of the row that a SELECT without FROM is given. */
    static final String NO_TABLE = "?no table?";

    private static final Pattern NUMBERED_PARAMETER = Pattern.compile("\\$[1-9]\\d{0,5}");
    private static final Pattern ONE_UNIT =
            Pattern.compile("'\\s*(-?\\d{1,6})\\s*([a-z]+?)s?\\s*'", Pattern.CASE_INSENSITIVE);
    private static final Map<String, Integer> UNITS =
            Map.of("year", YEAR, "month", MONTH, "day", DAY, "hour", HOUR, "minute", MINUTE, "second", SECOND);

    private enum Parentheses {
        CAST,
        SUBSTRING,
        WINDOW,
        OTHER
    }

    private final Tokens source;
    private final List<Token> tokens = new ArrayList<>();
    private final List<Integer> parameters = new ArrayList<>();
    private final Deque<Parentheses> open = new ArrayDeque<>();

    /** The depths of parentheses at which a SELECT or a SUBSTRING has had no FROM so far. */
    private final BitSet lacksFrom = new BitSet();

    private int at;
    private boolean numbered;

    Respelling(Tokens source) {
        this.source = source;
        while (at < source.size()) {
            at += respell();
        }
        tokens.add(source.get(at));
    }

    List<Token> tokens() {
        return Concatenations.bracket(tokens);
    }

    /** The number of each parameter in the text, in order. */
    List<Integer> parameters() {
        return parameters;
    }

    /** Returns the number of tokens that it took. */
    private int respell() {
        String word = source.word(at);
        int before = source.kind(at - 1);
        if (source.kind(at) == HOOK || NUMBERED_PARAMETER.matcher(word).matches()) {
            return parameter(word);
        }
        if (source.kind(at) == INFIX_CAST && !source.word(at + 1).isEmpty()) {
            int end = TypeName.end(source, at + 1);
            openCall(CAST, "cast");
            closeCast(TypeName.text(source, at + 1, end));
            return end - at;
        }
        if (word.isEmpty()) {
            return punctuation();
        }
        if (before == AS && open.peek() == Parentheses.CAST) {
            int end = TypeName.end(source, at);
            add(IDENTIFIER, TypeName.text(source, at, end));
            return end - at;
        }
        if (word.equals("interval") && source.kind(at + 1) == QUOTED_STRING) {
            return interval(source.get(at + 1).image);
        }
        if (TypeName.starts(word) && source.kind(TypeName.end(source, at)) == QUOTED_STRING) {
            int end = TypeName.end(source, at);
            addCast(source.get(end).image, TypeName.text(source, at, end));
            return end + 1 - at;
        }
        return phrase(word);
    }

    private int phrase(String word) {
        if (word.equals("extract") && source.kind(at + 1) == LPAREN && source.kind(at + 3) == FROM) {
            open.push(Parentheses.OTHER);
            add(IDENTIFIER, word);
            add(LPAREN, "(");
            add(
                    QUOTED_STRING,
                    source.kind(at + 2) == QUOTED_STRING ? source.get(at + 2).image : "'" + source.word(at + 2) + "'");
            add(COMMA, ",");
            return 4;
        }
        if (source.spell(at, List.of("at", "time", "zone"))) {
            return timeZone();
        }
        if (Keywords.isNullTest(source, at)) {
            add(IS, word);
            if (word.equals("notnull")) {
                add(NOT, word);
            }
            add(NULL, word);
            return 1;
        }
        boolean inWindow = open.peek() == Parentheses.WINDOW;
        String missing = Keywords.missingConstruct(source, at, inWindow);
        if (missing != null) {
            throw Errors.unsupported(position(), missing);
        }
        if (source.kind(at - 1) == AS && source.kind(at + 1) == LPAREN && word.equals("materialized")) {
            return 1;
        }
        if (source.kind(at - 1) != AS
                && (source.spell(at, List.of("limit", "all")) || source.spell(at, List.of("limit", "null")))) {
            return 2;
        }
        Token token = source.get(at);
        boolean isKeyword = Keywords.isKeyword(source, at, inWindow);
        if (isKeyword) {
            supplyFrom(token.kind);
        }
        add(isKeyword ? token.kind : IDENTIFIER, token.image);
        return 1;
    }

    /**
     * Calcite takes WHERE, GROUP BY, HAVING and FOR only after FROM. So a SELECT without one is given a row to read, and a
     * SUBSTRING its start.
     */
    private void supplyFrom(int keyword) {
        int depth = open.size();
        int before = source.kind(at - 1);
        if (keyword == SELECT || (keyword == FROM && before != DISTINCT)) {
            lacksFrom.set(depth, keyword == SELECT);
        } else if (lacksFrom.get(depth) && keyword == FOR && open.peek() == Parentheses.SUBSTRING) {
            lacksFrom.clear(depth);
            add(FROM, "from");
            add(UNSIGNED_INTEGER_LITERAL, "1");
        } else if (lacksFrom.get(depth)
                && (keyword == WHERE || keyword == HAVING || (keyword == GROUP && before != WITHIN))) {
            lacksFrom.clear(depth);
            add(FROM, "from");
            add(LPAREN, "(");
            add(VALUES, "values");
            add(TRUE, "true");
            add(RPAREN, ")");
            add(IDENTIFIER, NO_TABLE);
        }
    }

    private int timeZone() {
        if (source.kind(at + 3) != QUOTED_STRING || source.kind(at + 4) == INFIX_CAST) {
            throw Errors.at(
                    ErrorCode.UNSUPPORTED_SQL,
                    position(),
                    "AT TIME ZONE takes only a literal. Call at_time_zone(t, zone)");
        }
        openCall(IDENTIFIER, "at_time_zone");
        add(COMMA, ",");
        add(QUOTED_STRING, source.get(at + 3).image);
        add(RPAREN, ")");
        return 4;
    }

    private int parameter(String word) {
        parameters.add(word.isEmpty() ? parameters.size() + 1 : Integer.parseInt(word.substring(1)));
        boolean mixed = parameters.size() > 1 && word.isEmpty() == numbered;
        if (mixed) {
            throw Errors.invalid(position(), "write all parameters as ? or all as $1, $2, ...");
        }
        numbered = !word.isEmpty();
        add(HOOK, "?");
        return 1;
    }

    private int punctuation() {
        Token token = source.get(at);
        switch (token.kind) {
            case LPAREN -> {
                open.push(opening());
                lacksFrom.set(open.size(), open.peek() == Parentheses.SUBSTRING);
            }
            case RPAREN -> {
                lacksFrom.clear(open.size());
                open.poll();
            }
            case DECIMAL_NUMERIC_LITERAL -> {
                // Calcite would take "5." for an integer.
                add(token.kind, token.image.endsWith(".") ? token.image + "0" : token.image);
                return 1;
            }
            case QUOTE, DOUBLE_QUOTE -> throw Errors.invalid(position(), "syntax error: this quote is never closed");
            case INFIX_CAST -> throw Errors.invalid(position(), "syntax error: a type must follow ::");
            case SEMICOLON -> {
                if (at + 1 < source.size() && source.kind(at + 1) != SEMICOLON) {
                    throw Errors.unsupported(Tokens.position(source.get(at + 1)), "more than one statement");
                }
                return 1;
            }
            default -> {}
        }
        add(token.kind, token.image);
        return 1;
    }

    private Parentheses opening() {
        return switch (source.kind(at - 1)) {
            case CAST, TRY_CAST -> Parentheses.CAST;
            case SUBSTRING -> Parentheses.SUBSTRING;
            case OVER -> Parentheses.WINDOW;
            case AS -> Keywords.startsQuery(source.kind(at + 1)) ? Parentheses.OTHER : Parentheses.WINDOW;
            default -> Parentheses.OTHER;
        };
    }

    /** A count of one unit stays a literal, which a window's frame needs. The engine reads all other text. */
    private int interval(String literal) {
        String unit = source.word(at + 2).replaceFirst("s$", "");
        int taken = 2;
        String text = literal;
        if (UNITS.containsKey(unit)) {
            if (source.kind(at + 3) == TO) {
                throw Errors.at(
                        ErrorCode.UNSUPPORTED_SQL,
                        position(),
                        "an interval with TO is not supported. Write it as in INTERVAL '1 year 2 months'");
            }
            if (!literal.matches(unit.equals("second") ? "'\\s*[-+]?[\\d.]+\\s*'" : "'\\s*[-+]?\\d+\\s*'")) {
                throw Errors.invalid(
                        position(), "an interval before " + unit.toUpperCase(Locale.ROOT) + " must be a count of them");
            }
            boolean hasPrecision =
                    source.kind(at + 3) == LPAREN && source.kind(at + 5) == RPAREN && !unit.equals("second");
            taken = hasPrecision ? 6 : 3;
            text = literal.substring(0, literal.length() - 1) + " " + unit + "'";
        }
        Matcher count = ONE_UNIT.matcher(text);
        Integer kind = count.matches() ? UNITS.get(count.group(2).toLowerCase(Locale.ROOT)) : null;
        if (kind == null) {
            addCast(text, "interval");
        } else {
            add(INTERVAL, "interval");
            add(QUOTED_STRING, "'" + count.group(1) + "'");
            add(kind, count.group(2));
        }
        return taken;
    }

    private void addCast(String literal, String type) {
        add(QUOTED_STRING, literal);
        openCall(CAST, "cast");
        closeCast(type);
    }

    /** Makes the last operand the first argument of a call. */
    private void openCall(int kind, String name) {
        int start = Operands.startOfLast(tokens);
        int calls = 0;
        for (int i = start + 1; i < tokens.size() && tokens.get(i).kind == LPAREN; i += 2) {
            if (++calls >= Tokens.MAX_NESTING) {
                throw Errors.at(
                        ErrorCode.LIMIT_EXCEEDED, position(), "casts nest at most " + Tokens.MAX_NESTING + " deep");
            }
        }
        Token origin = tokens.isEmpty() ? source.get(at) : tokens.get(start);
        tokens.addAll(start, List.of(Tokens.at(origin, kind, name), Tokens.at(origin, LPAREN, "(")));
    }

    private void closeCast(String type) {
        add(AS, "as");
        add(IDENTIFIER, type);
        add(RPAREN, ")");
    }

    private void add(int kind, String image) {
        tokens.add(Tokens.at(source.get(at), kind, image));
    }

    private SqlParserPos position() {
        return Tokens.position(source.get(at));
    }
}
