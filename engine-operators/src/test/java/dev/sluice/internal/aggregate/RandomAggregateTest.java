package dev.sluice.internal.aggregate;

import static dev.sluice.dsl.Expressions.avg;
import static dev.sluice.dsl.Expressions.col;
import static dev.sluice.dsl.Expressions.count;
import static dev.sluice.dsl.Expressions.max;
import static dev.sluice.dsl.Expressions.min;
import static dev.sluice.dsl.Expressions.sum;
import static dev.sluice.testing.PlanAssert.assertPlan;
import static dev.sluice.testing.PlanAssert.row;

import dev.sluice.dsl.PlanBuilder;
import dev.sluice.expression.Aggregate;
import dev.sluice.table.MemoryTable;
import dev.sluice.type.RowType;
import dev.sluice.type.Type;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Compares seeded random input with plain Java, on keys chosen to reach each way of grouping and merging. */
class RandomAggregateTest {
    private static final int ROWS = 384;
    private static final int BATCH_ROWS = 96;
    private static final Thresholds TINY = new Thresholds(8, 1 << 20, 2);
    private static final Type WIDE = Type.decimal(38, 2);
    private static final RowType VALUES = RowType.of("n", Type.BIGINT, "d", WIDE, "s", Type.VARCHAR)
            .and("f", Type.DOUBLE)
            .and("i", Type.INTEGER);
    private static final Aggregate[] AGGREGATES = {
        count(),
        count(col("n")),
        sum(col("n")),
        min(col("n")),
        sum(col("d")),
        avg(col("d")),
        max(col("d")),
        min(col("s")),
        max(col("s")),
        sum(col("f")),
        max(col("f")),
        sum(col("i"))
    };

    @SuppressWarnings("ImmutableEnumChecker")
    enum Keys {
        NONE((random, at) -> row()),
        FEW_STRINGS(
                (random, at) -> row("k" + random.nextInt(3), orNull(random, "v" + random.nextInt(2))),
                Type.VARCHAR,
                Type.VARCHAR),
        WIDENING_RANGE(
                (random, at) ->
                        row(orNull(random, at < ROWS * 0.8 ? random.nextInt(1 + at / 10) - 20L : random.nextLong())),
                Type.BIGINT),
        ENDS_OF_THE_RANGE(
                (random, at) ->
                        row(at < ROWS / 2 ? Long.MAX_VALUE - random.nextInt(40) : Long.MIN_VALUE + random.nextInt(40)),
                Type.BIGINT),
        RUNS((random, at) -> row(at / 4), Type.INTEGER),
        MIXED(
                (random, at) -> row(
                        orNull(random, random.nextInt(5)),
                        orNull(random, "a rather long key " + random.nextInt(40)),
                        orNull(
                                random,
                                BigDecimal.valueOf(random.nextInt(5) - 2)
                                        .scaleByPowerOfTen(25)
                                        .setScale(2))),
                Type.INTEGER,
                Type.VARCHAR,
                WIDE);

        final BiFunction<Random, Integer, List<Object>> maker;
        final RowType type;

        Keys(BiFunction<Random, Integer, List<Object>> maker, Type... types) {
            this.maker = maker;
            this.type = RowType.of(List.of("a", "b", "c").subList(0, types.length), List.of(types));
        }
    }

    @ParameterizedTest
    @EnumSource
    void everyMethodGivesTheAnswerOfPlainJava(Keys keys) {
        Random random = new Random(keys.name().hashCode());
        Map<List<Object>, List<List<Object>>> groups = new HashMap<>();
        try (MemoryTable.Builder builder = MemoryTable.builder(keys.type.and(VALUES))) {
            for (int first = 0; first < ROWS; first += BATCH_ROWS) {
                List<List<Object>> rows = new ArrayList<>();
                for (int at = first; at < first + BATCH_ROWS; at++) {
                    List<Object> key = keys.maker.apply(random, at);
                    List<Object> values = values(random, at);
                    groups.computeIfAbsent(key, unused -> new ArrayList<>()).add(values);
                    rows.add(concat(key, values));
                }
                builder.appendRows(rows);
            }
            List<List<Object>> expected = new ArrayList<>();
            groups.forEach((key, rows) -> expected.add(concat(key, reference(rows))));
            try (MemoryTable table = builder.build()) {
                List<String> names = keys.type.names();
                PlanBuilder complete = PlanBuilder.scan(table).aggregate(names, AGGREGATES);
                PlanBuilder staged = shrunk(PlanBuilder.scan(table).partialAggregate(names, AGGREGATES))
                        .finalAggregate(names, AGGREGATES);
                for (PlanBuilder plan : List.of(complete, shrunk(staged))) {
                    assertPlan(plan)
                            .onLargeInput()
                            .withOptions(options -> options.batchRows(BATCH_ROWS))
                            .returnsRows(expected);
                }
            }
        }
    }

    private static PlanBuilder shrunk(PlanBuilder plan) {
        return plan.then(node -> ((AggregateNode) node).with(TINY));
    }

    private static Object orNull(Random random, Object value) {
        return random.nextInt(8) == 0 ? null : value;
    }

    /** Small and never null at first, so that states meet their first null and their first overflow midway. */
    private static List<Object> values(Random random, int at) {
        boolean mild = at < ROWS / 3;
        List<Object> values = row(
                mild ? (long) random.nextInt() : random.nextLong(),
                new BigDecimal(new BigInteger(mild ? 30 : 100, random), 2)
                        .multiply(BigDecimal.valueOf(random.nextInt(3) - 1)),
                "x".repeat(random.nextInt(12)) + random.nextInt(100),
                (double) random.nextInt(1000) - 500,
                random.nextInt());
        return mild
                ? values
                : values.stream().map(value -> orNull(random, value)).toList();
    }

    private static List<Object> reference(List<List<Object>> rows) {
        List<Long> n = present(rows, 0, Long.class);
        List<BigDecimal> d = present(rows, 1, BigDecimal.class);
        List<String> s = present(rows, 2, String.class);
        List<Double> f = present(rows, 3, Double.class);
        return row(
                rows.size(),
                n.size(),
                total(n),
                n.isEmpty() ? null : Collections.min(n),
                total(d),
                d.isEmpty() ? null : total(d).divide(BigDecimal.valueOf(d.size()), 6, RoundingMode.HALF_UP),
                d.isEmpty() ? null : Collections.max(d),
                s.isEmpty() ? null : Collections.min(s),
                s.isEmpty() ? null : Collections.max(s),
                f.isEmpty() ? null : total(f).doubleValue(),
                f.isEmpty() ? null : Collections.max(f),
                total(present(rows, 4, Integer.class)));
    }

    private static <T> List<T> present(List<List<Object>> rows, int column, Class<T> type) {
        return rows.stream()
                .map(row -> type.cast(row.get(column)))
                .filter(Objects::nonNull)
                .toList();
    }

    private static BigDecimal total(List<? extends Number> values) {
        return values.stream()
                .map(value -> new BigDecimal(value.toString()))
                .reduce(BigDecimal::add)
                .orElse(null);
    }

    private static List<Object> concat(List<Object> left, List<Object> right) {
        return Stream.concat(left.stream(), right.stream()).toList();
    }
}
