package dev.sluice.formats;

import static dev.sluice.error.ErrorCode.INVALID_ARGUMENT;
import static dev.sluice.error.ErrorCode.UNSUPPORTED_TYPE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.sluice.error.SluiceException;
import dev.sluice.formats.internal.csv.ReadSettings;
import dev.sluice.type.RowType;
import dev.sluice.type.Type;
import java.nio.charset.Charset;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** How CSV is spelled. A reader infers what is not set, and names the option where it cannot. Immutable and thread-safe. */
public final class CsvOptions {
    private static final CsvOptions DEFAULTS = builder().build();

    private final ReadSettings settings;
    private final boolean escapeFormulas;

    private CsvOptions(Builder builder) {
        this.escapeFormulas = builder.escapeFormulas;
        this.settings = new ReadSettings(
                builder.charset,
                builder.delimiter,
                builder.quote,
                builder.header,
                builder.skipLines,
                builder.padShortRows,
                builder.keepBlankRows == null ? builder.schema != null : builder.keepBlankRows,
                builder.skipTotals,
                builder.skipRowsStartingWith,
                builder.nullValues,
                builder.decimalSeparator,
                builder.dayFirst,
                builder.dateFormat,
                builder.schema,
                Map.copyOf(builder.columnTypes));
    }

    /** Options with nothing set. */
    public static CsvOptions defaults() {
        return DEFAULTS;
    }

    /** A builder with nothing set. */
    public static Builder builder() {
        return new Builder();
    }

    ReadSettings settings() {
        return settings;
    }

    boolean escapeFormulas() {
        return escapeFormulas;
    }

    /** Collects options, and refuses a bad one at once with {@code INVALID_ARGUMENT} or {@code UNSUPPORTED_TYPE}. One thread. */
    public static final class Builder {
        private Charset charset = UTF_8;
        private @Nullable Character delimiter;
        private char quote = '"';
        private @Nullable Boolean header;
        private @Nullable Integer skipLines;
        private boolean padShortRows;
        private @Nullable Boolean keepBlankRows;
        private @Nullable Boolean skipTotals;
        private List<String> skipRowsStartingWith = List.of();
        private boolean escapeFormulas;
        private @Nullable List<String> nullValues;
        private @Nullable Character decimalSeparator;
        private @Nullable Boolean dayFirst;
        private @Nullable DateTimeFormatter dateFormat;
        private @Nullable RowType schema;
        private final Map<String, Type> columnTypes = new HashMap<>();

        private Builder() {}

        /** UTF-8 unless set. It is never detected. */
        public Builder charset(Charset charset) {
            this.charset = requireNonNull(charset, "charset");
            return this;
        }

        /** The ASCII character between cells. A reader finds a comma, semicolon, tab or bar by itself. */
        public Builder delimiter(char delimiter) {
            this.delimiter = checkMark("delimiter", delimiter);
            return this;
        }

        /** The ASCII character around a cell that holds delimiters or line breaks; {@code "} unless set. */
        public Builder quote(char quote) {
            this.quote = checkMark("quote", quote);
            return this;
        }

        /** Whether the first row names the columns. */
        public Builder header(boolean header) {
            this.header = header;
            return this;
        }

        /** How many lines, blank ones too, stand above the header or, without one, the first row. */
        public Builder skipLines(int lines) {
            check(lines >= 0, "skipLines must not be negative, but is " + lines);
            this.skipLines = lines;
            return this;
        }

        /** Whether a row with too few cells is filled with nulls. Unless set, it is an error. */
        public Builder padShortRows(boolean pad) {
            this.padShortRows = pad;
            return this;
        }

        /** Whether a row whose cells are all empty is a row of nulls. Unless set, only with a {@link #schema}. */
        public Builder keepBlankRows(boolean keep) {
            this.keepBlankRows = keep;
            return this;
        }

        /**
         * Whether to leave out the rows whose first filled cell is a word such as Total, Subtotal or Sum and, in a file of up to
         * 4 MiB, those that their sums show to be totals.
         */
        public Builder skipTotals(boolean skip) {
            this.skipTotals = skip;
            return this;
        }

        /** Leaves out comments and footers: the rows whose first cell starts with one of these, such as {@code #}. */
        public Builder skipRowsStartingWith(String... starts) {
            List<String> given = List.of(starts);
            check(!given.contains(""), "skipRowsStartingWith must not be given an empty text");
            this.skipRowsStartingWith = given;
            return this;
        }

        /**
         * The cells that are null in every column. In text they must be unquoted, unless the file quotes them among other
         * values too. An empty cell always is null.
         */
        public Builder nullValues(String... spellings) {
            this.nullValues = List.of(spellings);
            return this;
        }

        /** A point or a comma. The other may then stand between thousands. */
        public Builder decimalSeparator(char separator) {
            check(separator == '.' || separator == ',', "decimalSeparator must be '.' or ','");
            this.decimalSeparator = separator;
            return this;
        }

        /** Whether 01/02/2024 is in February. */
        public Builder dayFirst(boolean dayFirst) {
            this.dayFirst = dayFirst;
            return this;
        }

        /** A {@link DateTimeFormatter} pattern for dates, and for the date that starts a timestamp, with English names. */
        public Builder dateFormat(String pattern) {
            DateTimeFormatter format;
            try {
                format = new DateTimeFormatterBuilder()
                        .parseCaseInsensitive()
                        .appendPattern(pattern)
                        .parseDefaulting(ChronoField.ERA, 1)
                        .toFormatter(Locale.ENGLISH)
                        .withResolverStyle(ResolverStyle.STRICT);
            } catch (IllegalArgumentException e) {
                throw new SluiceException(INVALID_ARGUMENT, "dateFormat is not a pattern", e);
            }
            check(
                    isOfDateAlone(format),
                    "dateFormat must have a year (y), a month (M) and a day (d), and no time: a time after the date"
                            + " is read without a pattern");
            this.dateFormat = format;
            return this;
        }

        /** The names and types of the columns. They go by name if the header has them all, and else by position. */
        public Builder schema(RowType schema) {
            check(schema.size() > 0, "schema must have a column");
            schema.names().forEach(name -> checkType(name, schema.type(name)));
            this.schema = schema;
            return this;
        }

        /** The type of one column. */
        public Builder columnType(String name, Type type) {
            columnTypes.put(requireNonNull(name, "name"), checkType(name, type));
            return this;
        }

        /** Whether a writer puts an apostrophe before text that a spreadsheet would run as a formula. */
        public Builder escapeFormulas(boolean escape) {
            this.escapeFormulas = escape;
            return this;
        }

        /** Options that later changes to this builder do not affect. */
        public CsvOptions build() {
            check(quote != (delimiter == null ? ',' : delimiter), "delimiter and quote must differ");
            check(schema == null || columnTypes.isEmpty(), "set schema or columnType, not both");
            return new CsvOptions(this);
        }

        /** Another pattern would read no date, or swallow the time after it. */
        private static boolean isOfDateAlone(DateTimeFormatter format) {
            LocalDate date = LocalDate.of(2024, 11, 23);
            try {
                String text = format.format(date);
                return text.equals(format.format(date.atStartOfDay(ZoneOffset.UTC)))
                        && LocalDate.parse(text, format).equals(date);
            } catch (DateTimeException e) {
                return false;
            }
        }

        private static char checkMark(String option, char mark) {
            check(mark < 128 && mark != '\n' && mark != '\r', option + " must be ASCII, and not a line break");
            return mark;
        }

        private static Type checkType(String name, Type type) {
            return switch (type.kind()) {
                case BINARY, INTERVAL, LIST, STRUCT, MAP ->
                    throw new SluiceException(
                            UNSUPPORTED_TYPE,
                            "column \"" + name + "\" cannot be read from CSV as " + type + ". Read it as VARCHAR");
                default -> type;
            };
        }

        private static void check(boolean holds, String message) {
            if (!holds) {
                throw new SluiceException(INVALID_ARGUMENT, message);
            }
        }
    }
}
