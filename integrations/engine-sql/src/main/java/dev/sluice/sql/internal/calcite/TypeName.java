package dev.sluice.sql.internal.calcite;

import static java.util.Map.entry;
import static org.apache.calcite.sql.parser.babel.SqlBabelParserImplConstants.*;

import dev.sluice.error.SluiceException;
import dev.sluice.type.Type;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/**
 * A type as a cast spells it.
 *
 * @param length the characters that a string is cut to, if any
 * @param anyDigits whether it is a decimal whose digits are not given
 */
record TypeName(Type type, @Nullable Integer length, boolean anyDigits) {
    /** What a decimal whose digits are not given is, unless the value has digits of its own. */
    private static final Type ANY_DECIMAL = Type.decimal(Type.MAX_PRECISION, 12);

    private static final int REAL_BITS = 24;
    private static final int SECOND_DIGITS = 6;
    private static final Pattern SIZES = Pattern.compile(" \\( (\\d{1,9})(?: , (\\d{1,9}))? \\)");
    private static final List<List<String>> LATER_WORDS = List.of(
            List.of("precision"),
            List.of("varying"),
            List.of("with", "time", "zone"),
            List.of("without", "time", "zone"));
    private static final Map<String, Type> TYPES = byName(Map.ofEntries(
            entry(Type.BOOLEAN, "boolean,bool"),
            entry(Type.TINYINT, "tinyint"),
            entry(Type.SMALLINT, "smallint,int2"),
            entry(Type.INTEGER, "integer,int,int4"),
            entry(Type.BIGINT, "bigint,int8"),
            entry(Type.REAL, "real,float4"),
            entry(Type.DOUBLE, "double,double precision,float,float8"),
            entry(ANY_DECIMAL, "decimal,dec,numeric"),
            entry(Type.VARCHAR, "varchar,text,string,character varying,char varying,char,character"),
            entry(Type.BINARY, "binary,varbinary,bytea"),
            entry(Type.DATE, "date"),
            entry(Type.TIME, "time,time without time zone"),
            entry(Type.TIMESTAMP, "timestamp,timestamp without time zone"),
            entry(Type.TIMESTAMP_TZ, "timestamptz,timestamp_tz,timestamp with time zone"),
            entry(Type.INTERVAL, "interval")));

    TypeName(Type type) {
        this(type, null, false);
    }

    static boolean starts(String word) {
        return TYPES.containsKey(word);
    }

    /** The index after the type that starts at {@code start}. */
    static int end(Tokens tokens, int start) {
        int end = afterWords(tokens, start + 1);
        if (tokens.kind(end) == LPAREN && tokens.kind(end + 1) == UNSIGNED_INTEGER_LITERAL) {
            int close = end + (tokens.kind(end + 2) == COMMA ? 4 : 2);
            end = tokens.kind(close) == RPAREN ? afterWords(tokens, close + 1) : end;
        }
        return tokens.kind(end) == LBRACKET && tokens.kind(end + 1) == RBRACKET ? end + 2 : end;
    }

    /** The form that {@link #parse} reads: the tokens in lower case, with a space between each two. */
    static String text(Tokens tokens, int start, int end) {
        return IntStream.range(start, end)
                .mapToObj(i -> tokens.get(i).image.toLowerCase(Locale.ROOT))
                .collect(Collectors.joining(" "));
    }

    static TypeName parse(String text, SqlParserPos position) {
        if (text.endsWith(" [ ]")) {
            TypeName element = parse(text.substring(0, text.length() - " [ ]".length()), position);
            if (element.length() != null) {
                throw Errors.unsupported(position, "a list of strings with a length");
            }
            return new TypeName(Type.list(element.type()));
        }
        Matcher sizes = SIZES.matcher(text);
        String name = sizes.replaceFirst("");
        Type type = TYPES.get(name);
        if (type == null) {
            throw Errors.invalid(position, "no type \"" + name + "\"" + Errors.nearMiss(name, TYPES.keySet()));
        }
        if (!sizes.find(0)) {
            return new TypeName(
                    type, name.equals("char") || name.equals("character") ? 1 : null, type.equals(ANY_DECIMAL));
        }
        int size = Integer.parseInt(sizes.group(1));
        if (type.kind() == Type.Kind.DECIMAL) {
            try {
                return new TypeName(Type.decimal(size, sizes.group(2) == null ? 0 : Integer.parseInt(sizes.group(2))));
            } catch (SluiceException error) {
                throw Errors.placed(position, error);
            }
        }
        if (type.equals(Type.VARCHAR)) {
            return new TypeName(type, size, false);
        }
        if (name.equals("float")) {
            return new TypeName(size <= REAL_BITS ? Type.REAL : type);
        }
        if (name.startsWith("time") && size == SECOND_DIGITS) {
            return new TypeName(type);
        }
        throw Errors.unsupported(position, "a precision for " + name.toUpperCase(Locale.ROOT));
    }

    private static int afterWords(Tokens tokens, int start) {
        return start
                + LATER_WORDS.stream()
                        .filter(words -> tokens.spell(start, words))
                        .mapToInt(List::size)
                        .sum();
    }

    private static Map<String, Type> byName(Map<Type, String> spellings) {
        Map<String, Type> types = new TreeMap<>();
        spellings.forEach((type, names) -> Stream.of(names.split(",", -1)).forEach(name -> types.put(name, type)));
        return types;
    }
}
