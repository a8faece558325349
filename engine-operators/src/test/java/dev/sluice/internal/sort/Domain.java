package dev.sluice.internal.sort;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.type.Interval;
import dev.sluice.type.RowType;
import dev.sluice.type.Type;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;

/** Awkward random values of each layout, and their order in plain Java. */
enum Domain {
    BOOLEAN(Type.BOOLEAN),
    SMALLINT(Type.SMALLINT),
    DATE(Type.DATE),
    BIGINT(Type.BIGINT),
    REAL(Type.REAL),
    DOUBLE(Type.DOUBLE),
    WIDE_DECIMAL(Type.decimal(38, 2)),
    INTERVAL(Type.INTERVAL),
    VARCHAR(Type.VARCHAR),
    BINARY(Type.BINARY),
    LIST(Type.list(Type.BINARY)),
    STRUCT(Type.struct(RowType.of("a", Type.list(Type.BOOLEAN), "b", Type.decimal(38, 2), "c", Type.DOUBLE)));

    private static final long DAY = Duration.ofDays(1).toNanos() / 1000;

    @SuppressWarnings("ImmutableEnumChecker") // A Type is immutable, though it does not say so.
    final Type type;

    Domain(Type type) {
        this.type = type;
    }

    Object next(Random random) {
        if (random.nextInt(8) == 0) {
            return null;
        }
        return switch (this) {
            case BOOLEAN -> random.nextBoolean();
            case SMALLINT -> (short) random.nextInt(-40, 40);
            case DATE -> LocalDate.ofEpochDay(random.nextInt(-9999, 9999));
            case BIGINT -> nextLong(random);
            case REAL -> (float) nextDouble(random);
            case DOUBLE -> nextDouble(random);
            case WIDE_DECIMAL ->
                new BigDecimal(
                        BigInteger.valueOf(pick(random, 0, 0, 1, -1, random.nextInt()))
                                .shiftLeft(Long.SIZE)
                                .add(BigInteger.valueOf(nextLong(random))),
                        2);
            case INTERVAL ->
                new Interval(random.nextInt(-1, 2), 30 * random.nextInt(-1, 2), random.nextInt(-4, 5) * DAY / 3);
            case VARCHAR ->
                pick(random, "", "", "sixsix", "a long prefix that many strings have in common ")
                        + String.join(
                                "",
                                Stream.generate(() -> pick(random, "a", "b", "\0", "é", "\uFFFD", "😀"))
                                        .limit(random.nextInt(5))
                                        .toList());
            case BINARY -> {
                byte[] bytes = new byte[pick(random, 0, 1, 2, 7, 8, 15)];
                Arrays.fill(bytes, pick(random, (byte) 0, (byte) 1, (byte) -1));
                yield bytes;
            }
            case LIST -> BINARY.nextList(random);
            case STRUCT -> {
                Map<String, Object> fields = new LinkedHashMap<>();
                fields.put("a", BOOLEAN.nextList(random));
                fields.put("b", WIDE_DECIMAL.next(random));
                fields.put("c", DOUBLE.next(random));
                yield fields;
            }
        };
    }

    /** Ascending, with nulls last. */
    static int compare(Object left, Object right) {
        if (left == null || right == null) {
            return Boolean.compare(left == null, right == null);
        }
        if (left instanceof Double || left instanceof Float) {
            return Double.compare(((Number) left).doubleValue() + 0.0, ((Number) right).doubleValue() + 0.0);
        }
        if (left instanceof String text) {
            return compare(text.getBytes(UTF_8), ((String) right).getBytes(UTF_8));
        }
        if (left instanceof byte[] bytes) {
            return Arrays.compareUnsigned(bytes, (byte[]) right);
        }
        if (left instanceof Interval span) {
            return Comparator.comparingLong(
                            (Interval each) -> (30L * each.months() + each.days()) * DAY + each.micros())
                    .compare(span, (Interval) right);
        }
        if (left instanceof List<?> list) {
            return compareAll(list.toArray(), ((List<?>) right).toArray());
        }
        if (left instanceof Map<?, ?> fields) {
            return compareAll(
                    fields.values().toArray(), ((Map<?, ?>) right).values().toArray());
        }
        @SuppressWarnings("unchecked")
        Comparable<Object> comparable = (Comparable<Object>) left;
        return comparable.compareTo(right);
    }

    private static int compareAll(Object[] left, Object[] right) {
        return Arrays.compare(left, right, Domain::compare);
    }

    private List<Object> nextList(Random random) {
        return Stream.generate(() -> next(random)).limit(random.nextInt(3)).toList();
    }

    private static long nextLong(Random random) {
        return pick(
                random, Long.MIN_VALUE, Long.MAX_VALUE, random.nextLong(-3, 3), random.nextLong(), random.nextLong());
    }

    private static double nextDouble(Random random) {
        double special =
                pick(random, 0.0, -0.0, Double.NaN, Double.longBitsToDouble(-1), 1 / 0.0, -1 / 0.0, Double.MIN_VALUE);
        return random.nextBoolean() ? special : random.nextGaussian();
    }

    @SafeVarargs
    private static <T> T pick(Random random, T... choices) {
        return choices[random.nextInt(choices.length)];
    }
}
