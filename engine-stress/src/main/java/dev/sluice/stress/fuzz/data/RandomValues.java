package dev.sluice.stress.fuzz.data;

import dev.sluice.type.Interval;
import dev.sluice.type.RowType;
import dev.sluice.type.Type;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Draws types and their values. Tables and literals share the few common values, so that keys and filters match. */
public final class RandomValues {
    public static final List<Type> INTEGERS = List.of(Type.TINYINT, Type.SMALLINT, Type.INTEGER, Type.BIGINT);

    private static final List<Type> SCALARS = List.of(
            Type.BOOLEAN,
            Type.TINYINT,
            Type.SMALLINT,
            Type.INTEGER,
            Type.INTEGER,
            Type.BIGINT,
            Type.BIGINT,
            Type.REAL,
            Type.DOUBLE,
            Type.DOUBLE,
            Type.decimal(4, 1),
            Type.decimal(12, 2),
            Type.decimal(18, 4),
            Type.decimal(19, 0),
            Type.decimal(28, 6),
            Type.decimal(38, 10),
            Type.VARCHAR,
            Type.VARCHAR,
            Type.VARCHAR,
            Type.BINARY,
            Type.DATE,
            Type.DATE,
            Type.TIME,
            Type.TIMESTAMP,
            Type.TIMESTAMP_TZ,
            Type.INTERVAL);
    private static final List<Type> NESTED = List.of(
            Type.list(Type.INTEGER),
            Type.list(Type.VARCHAR),
            Type.list(Type.DOUBLE),
            Type.list(Type.decimal(28, 6)),
            Type.list(Type.list(Type.BIGINT)),
            Type.struct(RowType.of("a", Type.INTEGER, "b", Type.VARCHAR)),
            Type.struct(RowType.of("a", Type.list(Type.DATE), "b", Type.BOOLEAN)),
            Type.list(Type.struct(RowType.of("a", Type.SMALLINT, "b", Type.DOUBLE))),
            Type.map(Type.VARCHAR, Type.INTEGER),
            Type.map(Type.INTEGER, Type.list(Type.VARCHAR)));
    private static final List<String> WORDS =
            List.of("a", "", "ab", "b", "A", "é", "a b", "ab,ab", " a ", "日本", "12", "😀");
    private static final List<String> FRAGMENTS = List.of(
            "a",
            "b",
            "Z",
            " ",
            ",",
            "%",
            "_",
            "'",
            "\"",
            "\\",
            "\n",
            "é",
            "Я",
            "日",
            "\uFFFD",
            "😀",
            "7",
            "-",
            "12345678",
            "a long and common prefix");
    private static final List<Double> EXTREME_DOUBLES = List.of(
            Double.NaN,
            -0.0,
            0.0,
            Double.POSITIVE_INFINITY,
            Double.NEGATIVE_INFINITY,
            Double.MAX_VALUE,
            -Double.MAX_VALUE,
            Double.MIN_VALUE,
            0x1p53,
            0x1p63,
            -0x1p63,
            0x1p31,
            0.1,
            1e-30);
    private static final List<Float> EXTREME_REALS = List.of(
            Float.NaN,
            -0f,
            0f,
            Float.POSITIVE_INFINITY,
            Float.NEGATIVE_INFINITY,
            Float.MAX_VALUE,
            Float.MIN_VALUE,
            0x1p24f,
            0x1p31f,
            0.1f);
    private static final List<LocalDate> EXTREME_DATES = Stream.of(
                    "0100-01-01",
                    "1582-10-10",
                    "1900-02-28",
                    "1969-12-31",
                    "1970-01-01",
                    "2000-02-29",
                    "2021-01-03",
                    "2024-12-30",
                    "9000-12-31")
            .map(LocalDate::parse)
            .toList();
    private static final LocalDate COMMON_DATE = LocalDate.of(2024, 1, 29);
    private static final long MICROS_PER_DAY = 86_400_000_000L;
    private static final int COMMON_VALUES = 12;

    /** How varied the values of one column are. */
    public enum Spread {
        /** A dozen small values, some far more often than others. */
        COMMON,
        /** Mostly different, and of moderate size. */
        WIDE,
        /** Common values among the limits of the type. */
        EXTREME
    }

    private final Choices choices;

    public RandomValues(Choices choices) {
        this.choices = choices;
    }

    public Type type() {
        return choices.pick(choices.oneIn(6) ? NESTED : SCALARS);
    }

    public Spread spread() {
        return choices.oneIn(2) ? Spread.COMMON : choices.oneIn(3) ? Spread.WIDE : Spread.EXTREME;
    }

    /** A value that is not null, though its parts may be. */
    public Object value(Type type, Spread spread) {
        Spread drawn = spread == Spread.EXTREME && choices.oneIn(2) ? Spread.COMMON : spread;
        return switch (type.kind()) {
            case BOOLEAN -> choices.oneIn(2);
            case TINYINT -> (byte) integer(Byte.SIZE, drawn);
            case SMALLINT -> (short) integer(Short.SIZE, drawn);
            case INTEGER -> (int) integer(Integer.SIZE, drawn);
            case BIGINT -> integer(Long.SIZE, drawn);
            case REAL -> drawn == Spread.EXTREME ? choices.pick(EXTREME_REALS) : (float) fraction(drawn);
            case DOUBLE -> drawn == Spread.EXTREME ? choices.pick(EXTREME_DOUBLES) : fraction(drawn);
            case DECIMAL -> decimal(type, drawn);
            case VARCHAR -> text(drawn);
            case BINARY -> bytes(drawn);
            case DATE -> date(drawn);
            case TIME -> time(drawn);
            case TIMESTAMP -> date(drawn).atTime(time(drawn));
            case TIMESTAMP_TZ -> date(drawn).atTime(time(drawn)).toInstant(ZoneOffset.UTC);
            case INTERVAL -> interval(drawn);
            case LIST -> choices.repeat(choices.below(4), () -> part(type.element(), spread));
            case STRUCT -> struct(type.fields(), spread);
            case MAP -> map(type.element().fields(), spread);
        };
    }

    private @Nullable Object part(Type type, Spread spread) {
        return choices.oneIn(6) ? null : value(type, spread);
    }

    /** 0, 1, -1, 2, and so on. */
    private int small() {
        int rank = choices.skewedBelow(COMMON_VALUES);
        return rank % 3 == 2 ? -(rank / 3 + 1) : rank - rank / 3;
    }

    private long integer(int bits, Spread spread) {
        long greatest = Long.MAX_VALUE >> (Long.SIZE - bits + (choices.oneIn(3) ? bits / 2 : 0));
        return switch (spread) {
            case COMMON -> small();
            case WIDE -> choices.bits() >> (Long.SIZE - bits / 2 - 2);
            case EXTREME -> choices.pick(List.of(greatest, greatest - 1, -greatest, -greatest - 1));
        };
    }

    private double fraction(Spread spread) {
        return spread == Spread.COMMON ? small() / 2.0 : choices.between(-1_000_000, 1_000_000) / 1000.0;
    }

    private BigDecimal decimal(Type type, Spread spread) {
        BigInteger limit = BigInteger.TEN.pow(type.precision());
        BigInteger random = BigInteger.valueOf(choices.bits()).multiply(BigInteger.valueOf(choices.bits()));
        BigInteger unscaled = switch (spread) {
            case COMMON ->
                BigDecimal.valueOf(5L * small(), 1).movePointRight(type.scale()).toBigInteger();
            case WIDE -> random.remainder(BigInteger.TEN.pow(type.scale() + 4));
            case EXTREME ->
                choices.pick(
                        List.of(limit.subtract(BigInteger.ONE), BigInteger.ONE, BigInteger.ONE.shiftLeft(63), random));
        };
        BigDecimal value = new BigDecimal(unscaled.remainder(limit), type.scale());
        return spread == Spread.EXTREME && choices.oneIn(2) ? value.negate() : value;
    }

    private String text(Spread spread) {
        return spread == Spread.COMMON
                ? WORDS.get(choices.skewedBelow(WORDS.size()))
                : String.join(
                        "",
                        choices.repeat(choices.below(spread == Spread.WIDE ? 6 : 20), () -> choices.pick(FRAGMENTS)));
    }

    private byte[] bytes(Spread spread) {
        byte[] bytes = new byte[choices.below(spread == Spread.COMMON ? 3 : 20)];
        for (int index = 0; index < bytes.length; index++) {
            bytes[index] = (byte) (spread == Spread.WIDE ? choices.bits() : choices.between(-1, 1));
        }
        return bytes;
    }

    private LocalDate date(Spread spread) {
        return switch (spread) {
            case COMMON -> COMMON_DATE.plusDays(small());
            case WIDE -> LocalDate.ofEpochDay(choices.between(-3_000, 24_000));
            case EXTREME -> choices.pick(EXTREME_DATES);
        };
    }

    private LocalTime time(Spread spread) {
        long micros = switch (spread) {
            case COMMON -> choices.skewedBelow(2) * MICROS_PER_DAY / 2;
            case WIDE -> Math.floorMod(choices.bits(), MICROS_PER_DAY);
            case EXTREME -> choices.pick(List.of(0L, 1L, MICROS_PER_DAY - 1));
        };
        return LocalTime.MIDNIGHT.plus(micros, ChronoUnit.MICROS);
    }

    /** Of equal intervals, such as 1 month and 30 days, a group may show either. So only one of them is ever drawn. */
    private Interval interval(Spread spread) {
        int sign = choices.oneIn(4) ? -1 : 1;
        int months = choices.skewedBelow(spread == Spread.COMMON ? 2 : 30);
        int days = choices.skewedBelow(spread == Spread.COMMON ? 2 : 30);
        return new Interval(sign * months, sign * days, sign * time(spread).toNanoOfDay() / 1000);
    }

    private Map<String, @Nullable Object> struct(RowType fields, Spread spread) {
        Map<String, @Nullable Object> struct = new LinkedHashMap<>();
        fields.names().forEach(name -> struct.put(name, part(fields.type(name), spread)));
        return struct;
    }

    private Map<Object, @Nullable Object> map(RowType entry, Spread spread) {
        Map<Object, @Nullable Object> map = new LinkedHashMap<>();
        for (int left = choices.below(4); left > 0; left--) {
            map.put(value(entry.type(0), spread), part(entry.type(1), spread));
        }
        return map;
    }
}
