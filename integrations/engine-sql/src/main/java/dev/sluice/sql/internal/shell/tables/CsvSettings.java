package dev.sluice.sql.internal.shell.tables;

import static dev.sluice.error.ErrorCode.INVALID_ARGUMENT;

import dev.sluice.error.SluiceException;
import dev.sluice.formats.CsvOptions;
import dev.sluice.type.RowType;
import dev.sluice.type.Type;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The {@link CsvOptions} of one table, as the command line spells them. For one thread. */
final class CsvSettings {
    /** Each option, with the values that a hint shows for it. */
    private static final Map<String, String> OPTIONS = new TreeMap<>(Map.ofEntries(
            Map.entry("charset", "windows-1252"),
            Map.entry("columnType", "COLUMN:TYPE"),
            Map.entry("dateFormat", "M/d/yy"),
            Map.entry("dayFirst", "true (or false)"),
            Map.entry("decimalSeparator", ", (or .)"),
            Map.entry("delimiter", "';'"),
            Map.entry("header", "true (or false)"),
            Map.entry("keepBlankRows", "true (or false)"),
            Map.entry("nullValues", "NA"),
            Map.entry("padShortRows", "true"),
            Map.entry("quote", "none (or a character)"),
            Map.entry("schema", "COLUMN:TYPE (once for each column)"),
            Map.entry("skipLines", "1"),
            Map.entry("skipRowsStartingWith", "'#'"),
            Map.entry("skipTotals", "true (or false)")));

    private static final List<Type> TYPES = List.of(
            Type.BOOLEAN,
            Type.TINYINT,
            Type.SMALLINT,
            Type.INTEGER,
            Type.BIGINT,
            Type.REAL,
            Type.DOUBLE,
            Type.VARCHAR,
            Type.DATE,
            Type.TIME,
            Type.TIMESTAMP,
            Type.TIMESTAMP_TZ);
    private static final Pattern DECIMAL = Pattern.compile("(?i)DECIMAL\\((\\d{1,2}), ?(\\d{1,2})\\)");

    /** A word in camel case is an option wherever it stands; a plain one only after "set", or in a list. */
    private static final Pattern MENTION = Pattern.compile("\\b[a-z]+[A-Z]\\w+|(?<=(?:\\b[Ss]et|\\bor|,) )[a-z]+\\b");

    private final CsvOptions.Builder builder = CsvOptions.builder();
    private final List<String> nullValues = new ArrayList<>();
    private final List<String> skippedStarts = new ArrayList<>();
    private RowType schema = RowType.EMPTY;

    /** How to set the options that a reader's error names. */
    static List<String> hints(String message, String table) {
        return MENTION.matcher(message)
                .results()
                .map(MatchResult::group)
                .filter(OPTIONS::containsKey)
                .distinct()
                .map(option -> "--csv-option " + table + "." + option + "=" + OPTIONS.get(option))
                .toList();
    }

    void set(String option, String value) {
        switch (option) {
            case "charset" -> builder.charset(charset(value));
            case "columnType" -> builder.columnType(columnName(value), columnType(value));
            case "dateFormat" -> builder.dateFormat(value);
            case "dayFirst" -> builder.dayFirst(truth(value));
            case "decimalSeparator" -> builder.decimalSeparator(character(value));
            case "delimiter" -> builder.delimiter(character(value));
            case "header" -> builder.header(truth(value));
            case "keepBlankRows" -> builder.keepBlankRows(truth(value));
            case "nullValues" -> builder.nullValues(append(nullValues, value));
            case "padShortRows" -> builder.padShortRows(truth(value));
            case "quote" -> builder.quote(value.equals("none") ? '\0' : character(value));
            case "schema" -> {
                schema = schema.and(columnName(value), columnType(value));
                builder.schema(schema);
            }
            case "skipLines" -> builder.skipLines(count(value));
            case "skipRowsStartingWith" -> builder.skipRowsStartingWith(append(skippedStarts, value));
            case "skipTotals" -> builder.skipTotals(truth(value));
            default -> throw expected("one of " + OPTIONS.keySet(), option);
        }
    }

    CsvOptions build() {
        return builder.build();
    }

    private static String columnName(String value) {
        int colon = value.lastIndexOf(':');
        if (colon < 1) {
            throw expected("COLUMN:TYPE", value);
        }
        return value.substring(0, colon);
    }

    private static Type columnType(String value) {
        String name = value.substring(value.lastIndexOf(':') + 1);
        Matcher decimal = DECIMAL.matcher(name);
        if (decimal.matches()) {
            return Type.decimal(count(decimal.group(1)), count(decimal.group(2)));
        }
        return TYPES.stream()
                .filter(type -> type.toString().equalsIgnoreCase(name))
                .findFirst()
                .orElseThrow(() -> expected("DECIMAL(p,s) or one of " + TYPES, name));
    }

    private static String[] append(List<String> values, String value) {
        values.add(value);
        return values.toArray(String[]::new);
    }

    private static Charset charset(String name) {
        try {
            return Charset.forName(name);
        } catch (IllegalArgumentException e) {
            throw expected("a character set such as windows-1252", name);
        }
    }

    private static char character(String value) {
        if (value.equals("\\t")) {
            return '\t';
        }
        if (value.length() != 1) {
            throw expected("one character, or \\t", value);
        }
        return value.charAt(0);
    }

    private static boolean truth(String value) {
        if (!value.matches("(?i)true|false")) {
            throw expected("true or false", value);
        }
        return Boolean.parseBoolean(value);
    }

    private static int count(String value) {
        if (!value.matches("\\d{1,9}")) {
            throw expected("a whole number", value);
        }
        return Integer.parseInt(value);
    }

    private static SluiceException expected(String wanted, String given) {
        return new SluiceException(INVALID_ARGUMENT, "expected " + wanted + ", not \"" + given + "\"");
    }
}
