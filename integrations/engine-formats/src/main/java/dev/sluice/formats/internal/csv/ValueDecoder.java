package dev.sluice.formats.internal.csv;

import static dev.sluice.error.ErrorCode.AMBIGUOUS_FILE;
import static dev.sluice.error.ErrorCode.MALFORMED_FILE;

import dev.sluice.batch.Column;
import dev.sluice.error.SluiceException;
import dev.sluice.memory.MemoryPool;
import dev.sluice.type.Type;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Decodes a column of numbers, booleans, dates or times. A cell that its type would change is an error. It is one class
 * that switches, so that the parser's call for each cell has only two targets and is inlined.
 */
final class ValueDecoder implements ColumnDecoder {
    private static final int LONG_PRECISION = 18;
    private static final List<String> TRUE_LETTERS = List.of("1", "t", "T", "y", "Y");
    private static final List<String> FALSE_LETTERS = List.of("0", "f", "F", "n", "N");

    private enum Target {
        LONG,
        DOUBLE,
        WIDE_DECIMAL,
        BOOLEAN,
        DATE_OR_TIME
    }

    /** Which of {@link PlainCells} is tried first. */
    private enum Shortcut {
        INTEGER,
        DECIMAL,
        DATE,
        NONE
    }

    private final CsvColumn column;
    private final Type type;
    private final Target target;
    private final Shortcut shortcut;
    private final @Nullable List<String> givenNulls;
    private final boolean pointIsUsual;
    private final ZoneId zone;
    private final NumberParser number = new NumberParser();
    private final DateTimeParser dateTime;
    private final int scale;
    private final long greatest;
    private final long least;
    private final boolean[] nulls;
    private final long[] longs;
    private final double[] doubles;
    private final boolean[] booleans;
    private final @Nullable BigDecimal[] decimals;
    private boolean hasNulls;

    ValueDecoder(CsvColumn column, Type type, ReadSettings settings, Dialect dialect, ZoneId zone, int capacity) {
        this.column = column;
        this.type = type;
        this.target = target(type);
        this.givenNulls = settings.nullValues();
        this.pointIsUsual = TypeInference.pointIsUsual(dialect);
        boolean point = column.decimalSeparator() == null ? pointIsUsual : column.decimalSeparator() == '.';
        this.shortcut = shortcut(type, settings, point);
        this.zone = zone;
        this.dateTime = new DateTimeParser(settings.dateFormat());
        this.scale = type.kind() == Type.Kind.DECIMAL ? type.scale() : 0;
        this.greatest = greatest(type);
        this.least = type.isInteger() ? -greatest - 1 : -greatest;
        this.nulls = new boolean[capacity];
        this.longs = new long[target == Target.LONG || target == Target.DATE_OR_TIME ? capacity : 0];
        this.doubles = new double[target == Target.DOUBLE ? capacity : 0];
        this.booleans = new boolean[target == Target.BOOLEAN ? capacity : 0];
        this.decimals = new BigDecimal[target == Target.WIDE_DECIMAL ? capacity : 0];
    }

    @Override
    public void set(int row, char[] text, int from, int to, boolean quoted) {
        boolean done = false;
        if (shortcut == Shortcut.DECIMAL) {
            doubles[row] = PlainCells.decimal(text, from, to);
            done = !Double.isNaN(doubles[row]);
        } else if (shortcut != Shortcut.NONE) {
            long value =
                    shortcut == Shortcut.DATE ? PlainCells.date(text, from, to) : PlainCells.integer(text, from, to);
            longs[row] = value;
            done = value != PlainCells.MISS && value >= least && value <= greatest;
        }
        if (done) {
            nulls[row] = false;
        } else {
            setAnySpelling(row, text, from, to);
        }
    }

    private void setAnySpelling(int row, char[] text, int start, int end) {
        int from = Words.trimStart(text, start, end);
        int to = Words.trimEnd(text, from, end);
        boolean isNull = from == to || (givenNulls != null && Words.indexOf(givenNulls, text, from, to) >= 0);
        if (!isNull && !decode(row, text, from, to)) {
            if (givenNulls != null || Words.indexOf(Words.NULLS, text, from, to) < 0) {
                throw misfit(text, from, to);
            }
            isNull = true;
        }
        nulls[row] = isNull;
        hasNulls |= isNull;
    }

    @Override
    public Column build(MemoryPool memory, int rows) {
        boolean[] nullRows = hasNulls ? nulls : null;
        hasNulls = false;
        return switch (target) {
            case LONG, DATE_OR_TIME -> Column.ofLongs(memory, type, longs, nullRows, rows);
            case DOUBLE -> Column.ofDoubles(memory, type, doubles, nullRows, rows);
            case BOOLEAN -> Column.ofBooleans(memory, booleans, nullRows, rows);
            case WIDE_DECIMAL -> {
                Column built = Column.of(memory, type, Arrays.asList(decimals).subList(0, rows));
                Arrays.fill(decimals, null);
                yield built;
            }
        };
    }

    private boolean decode(int row, char[] text, int from, int to) {
        return switch (target) {
            case LONG -> parseNumber(text, from, to) && setLong(row);
            case DOUBLE -> parseNumber(text, from, to) ? setDouble(row) : setNamed(row, text, from, to);
            case WIDE_DECIMAL -> parseNumber(text, from, to) && setDecimal(row);
            case BOOLEAN -> setBoolean(row, text, from, to);
            case DATE_OR_TIME -> setDateTime(row, text, from, to);
        };
    }

    private boolean parseNumber(char[] text, int from, int to) {
        Character separator = column.decimalSeparator();
        boolean parsed = separator == null ? parseUnsettled(text, from, to) : number.parse(text, from, to, separator);
        return parsed && (column.given() || !number.looksLikeId());
    }

    /** With no separator known, only a number that has one reading will do. */
    private boolean parseUnsettled(char[] text, int from, int to) {
        if (!number.parse(text, from, to, '.')) {
            return number.parse(text, from, to, ',');
        }
        if (!number.dependsOnSeparator() || (pointIsUsual && number.hasPoint())) {
            return true;
        }
        if (number.parse(text, from, to, ',')) {
            throw ambiguous(TypeInference.WHICH_SEPARATOR, text, from, to);
        }
        return number.parse(text, from, to, '.');
    }

    private boolean setLong(int row) {
        if (!number.fitsLong(scale)) {
            return false;
        }
        long value = number.exactLong();
        longs[row] = value;
        return value >= least && value <= greatest;
    }

    private boolean setDouble(int row) {
        double value = number.toDouble();
        doubles[row] = value;
        return Double.isFinite(type.kind() == Type.Kind.REAL ? (float) value : value)
                && (column.given() || number.fitsDouble());
    }

    private boolean setNamed(int row, char[] text, int from, int to) {
        Double value = NumberParser.named(text, from, to);
        doubles[row] = value == null ? 0 : value;
        return value != null;
    }

    private boolean setDecimal(int row) {
        BigDecimal value = number.toDecimal();
        BigDecimal scaled = value.setScale(scale, RoundingMode.DOWN);
        decimals[row] = scaled;
        return scaled.compareTo(value) == 0 && scaled.precision() <= type.precision();
    }

    private boolean setBoolean(int row, char[] text, int from, int to) {
        booleans[row] = Words.isTrue(text, from, to) || Words.indexOf(TRUE_LETTERS, text, from, to) >= 0;
        return booleans[row] || Words.isFalse(text, from, to) || Words.indexOf(FALSE_LETTERS, text, from, to) >= 0;
    }

    private boolean setDateTime(int row, char[] text, int from, int to) {
        Boolean dayFirst = column.dayFirst();
        Type found = dateTime.parse(text, from, to, dayFirst == null || dayFirst);
        if (dayFirst == null && dateTime.dependsOnOrder()) {
            throw ambiguous(TypeInference.WHICH_ORDER, text, from, to);
        }
        if (found == null) {
            return false;
        }
        Type.Kind kind = type.kind();
        longs[row] = kind == Type.Kind.DATE ? dateTime.days() : dateTime.micros();
        if (found.kind() == kind || (kind == Type.Kind.TIMESTAMP && found.kind() == Type.Kind.DATE)) {
            return true;
        }
        if (kind != Type.Kind.TIMESTAMP_TZ || found.kind() == Type.Kind.TIME || !column.given()) {
            return false;
        }
        LocalDateTime local = LocalDateTime.ofEpochSecond(Math.floorDiv(longs[row], 1_000_000), 0, ZoneOffset.UTC);
        longs[row] -= TimeUnit.SECONDS.toMicros(zone.getRules().getOffset(local).getTotalSeconds());
        return true;
    }

    private SluiceException misfit(char[] text, int from, int to) {
        String spelling = type.isNumeric() ? "decimalSeparator" : "dayFirst, dateFormat";
        return SluiceException.withData(
                MALFORMED_FILE,
                "a cell does not fit the column's " + (column.given() ? "given" : "inferred") + " type " + type
                        + ". Set columnType, " + (target == Target.BOOLEAN ? "" : spelling + " ")
                        + "or nullValues. The cell",
                Words.excerpt(text, from, to));
    }

    private static SluiceException ambiguous(String question, char[] text, int from, int to) {
        return SluiceException.withData(AMBIGUOUS_FILE, question + ". The cell", Words.excerpt(text, from, to));
    }

    private static Shortcut shortcut(Type type, ReadSettings settings, boolean point) {
        // A null may be spelled -999 or 1900-01-01.
        if (settings.nullValues() != null
                && settings.nullValues().stream().flatMapToInt(String::chars).anyMatch(Character::isDigit)) {
            return Shortcut.NONE;
        }
        if (type.isInteger()) {
            return Shortcut.INTEGER;
        }
        if (type.isFloatingPoint() && point) {
            return Shortcut.DECIMAL;
        }
        return type.equals(Type.DATE) && settings.dateFormat() == null ? Shortcut.DATE : Shortcut.NONE;
    }

    private static Target target(Type type) {
        return switch (type.kind()) {
            case TINYINT, SMALLINT, INTEGER, BIGINT -> Target.LONG;
            case DECIMAL -> type.precision() <= LONG_PRECISION ? Target.LONG : Target.WIDE_DECIMAL;
            case REAL, DOUBLE -> Target.DOUBLE;
            case BOOLEAN -> Target.BOOLEAN;
            default -> Target.DATE_OR_TIME;
        };
    }

    private static long greatest(Type type) {
        return switch (type.kind()) {
            case TINYINT -> Byte.MAX_VALUE;
            case SMALLINT -> Short.MAX_VALUE;
            case INTEGER -> Integer.MAX_VALUE;
            case DECIMAL -> (long) Math.pow(10, type.precision()) - 1;
            default -> Long.MAX_VALUE;
        };
    }
}
