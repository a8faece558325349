package dev.sluice.spark.internal.expression;

import dev.sluice.type.Type;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.unsafe.types.UTF8String;

/** Values of each type, as Spark's expressions hold them: null, the edges, and some at random. */
final class Samples {
    private static final List<String> TEXTS = List.of(
            "",
            " ",
            "a",
            "ab",
            "abc",
            " a b ",
            "\ta\n",
            "a\nb",
            "a%b",
            "a_b",
            "a\\b",
            "ß",
            "İi",
            "é",
            "aé😀b",
            "\uFFFD",
            "😀",
            "\0",
            "12",
            " 7 ",
            "-1.5",
            "1e3",
            "NaN",
            "true",
            "2024-02-29",
            "1500-03-01 01:02:03");

    private Samples() {}

    static List<Object> edges(DataType type) {
        Type ours = SparkTypes.of(type);
        Stream<?> values = switch (ours.kind()) {
            case BOOLEAN -> Stream.of(true, false);
            case TINYINT -> integers(Byte.MAX_VALUE).map(Long::byteValue);
            case SMALLINT -> integers(Short.MAX_VALUE).map(Long::shortValue);
            case INTEGER -> integers(Integer.MAX_VALUE).map(Long::intValue);
            case BIGINT -> integers(Long.MAX_VALUE);
            case REAL -> fractions(Float.MIN_VALUE, Float.MAX_VALUE).map(Double::floatValue);
            case DOUBLE -> fractions(Double.MIN_VALUE, Double.MAX_VALUE);
            case DECIMAL -> decimals(ours);
            case VARCHAR -> TEXTS.stream().map(UTF8String::fromString);
            case BINARY ->
                Stream.of(new byte[0], new byte[] {0}, new byte[] {1, 2, 3}, new byte[] {-1}, new byte[] {127, -128});
            case DATE ->
                Stream.concat(
                        Stream.of(0, -1, Integer.MAX_VALUE, Integer.MIN_VALUE),
                        Stream.of(
                                        "-0001-12-31",
                                        "0000-02-29",
                                        "1500-03-01",
                                        "1582-10-10",
                                        "2021-01-03",
                                        "2024-12-30",
                                        "9999-12-31")
                                .map(text -> (int) LocalDate.parse(text).toEpochDay()));
            default -> integers(Long.MAX_VALUE);
        };
        List<Object> edges = new ArrayList<>(values.toList());
        edges.add(null);
        return edges;
    }

    static Object any(DataType type, Random random) {
        Type ours = SparkTypes.of(type);
        long bits = random.nextLong() >> random.nextInt(Long.SIZE);
        return switch (random.nextInt(4) == 0 ? Type.Kind.BOOLEAN : ours.kind()) {
            case TINYINT -> (byte) bits;
            case SMALLINT -> (short) bits;
            case INTEGER -> (int) bits;
            case DATE -> (int) (bits % 1_000_000);
            case BIGINT, TIMESTAMP, TIMESTAMP_TZ -> bits;
            case REAL -> bits / 1000f;
            case DOUBLE -> bits / 1000.0;
            case DECIMAL -> {
                BigInteger digits =
                        new BigInteger(128, random).mod(BigInteger.TEN.pow(1 + random.nextInt(ours.precision())));
                yield decimal(random.nextBoolean() ? digits : digits.negate(), ours);
            }
            default -> {
                List<Object> edges = edges(type);
                yield edges.get(random.nextInt(edges.size()));
            }
        };
    }

    private static Stream<Long> integers(long max) {
        return Stream.of(0L, 1L, -1L, 2L, -3L, 10L, max, -max, -max - 1);
    }

    private static Stream<Double> fractions(double least, double most) {
        return Stream.of(
                0.0,
                -0.0,
                1.0,
                -1.5,
                2.5,
                0.1,
                least,
                most,
                -most,
                Double.NaN,
                Double.POSITIVE_INFINITY,
                Double.NEGATIVE_INFINITY);
    }

    /** Among them are halves, and a run of 4999... that would go up if it were rounded twice. */
    private static Stream<Decimal> decimals(Type type) {
        BigInteger bound = BigInteger.TEN.pow(type.precision());
        BigInteger one = BigInteger.TEN.pow(type.scale());
        BigInteger half = one.shiftRight(1);
        return Stream.of(
                        BigInteger.ZERO,
                        BigInteger.ONE,
                        one,
                        one.shiftLeft(1),
                        half,
                        half.subtract(BigInteger.ONE),
                        bound.subtract(BigInteger.ONE))
                .filter(digits -> digits.compareTo(bound) < 0)
                .flatMap(digits -> Stream.of(digits, digits.negate()))
                .distinct()
                .map(digits -> decimal(digits, type));
    }

    private static Decimal decimal(BigInteger digits, Type type) {
        return Decimal.apply(new BigDecimal(digits, type.scale()), type.precision(), type.scale());
    }
}
