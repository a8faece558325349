package dev.sluice.internal.accumulate;

import static dev.sluice.dsl.Expressions.asc;
import static dev.sluice.dsl.Expressions.col;
import static dev.sluice.dsl.Expressions.count;
import static dev.sluice.dsl.Expressions.desc;
import static dev.sluice.dsl.Expressions.lit;
import static dev.sluice.dsl.PlanBuilder.values;
import static dev.sluice.error.ErrorCode.INVALID_ARGUMENT;
import static dev.sluice.expression.Aggregate.call;
import static dev.sluice.testing.PlanAssert.assertPlan;
import static dev.sluice.testing.PlanAssert.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.sluice.Engine;
import dev.sluice.dsl.PlanBuilder;
import dev.sluice.expression.Aggregate;
import dev.sluice.expression.Expression;
import dev.sluice.task.Task;
import dev.sluice.type.RowType;
import dev.sluice.type.Type;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class FunctionsTest {
    private static final List<String> ALL = List.of();
    private static final List<String> BY_G = List.of("g");
    private static final Expression X = col("x");
    private static final Expression Y = col("y");

    /** The values as x, and their positions as y. */
    private static PlanBuilder column(Type type, Object... values) {
        List<List<Object>> rows = IntStream.range(0, values.length)
                .mapToObj(i -> row(values[i], i))
                .toList();
        return values(RowType.of("x", type, "y", Type.INTEGER), rows).repartition("y");
    }

    private static Aggregate[] everyFunction() {
        Expression positive = X.gt(0);
        return new Aggregate[] {
            call("min_by", Y, X),
            call("max_by", Y, X),
            call("any_value", X),
            call("bool_and", positive),
            call("bool_or", positive),
            call("var_samp", X),
            call("variance", X),
            call("var_pop", X),
            call("stddev_samp", X),
            call("stddev", X),
            call("stddev_pop", X),
            call("covar_samp", X, Y),
            call("covar_pop", X, Y),
            call("corr", X, Y),
            call("median", X),
            call("percentile_cont", X, lit(0.25)),
            call("percentile_disc", X, lit(0.25)),
            call("approx_count_distinct", X)
        };
    }

    private static void assertWholeAndStaged(
            PlanBuilder input, List<String> keys, List<? extends List<?>> expected, Aggregate... aggregates) {
        assertPlan(input.aggregate(keys, aggregates)).onLargeInput().returnsRows(expected);
        assertPlan(input.partialAggregate(keys, aggregates).repartition().finalAggregate(keys, aggregates))
                .onLargeInput()
                .withOptions(options -> options.batchRows(50))
                .returnsRows(expected);
    }

    @Test
    void noValueGivesNullButForACount() {
        List<Object> nothing = new ArrayList<>(Collections.nCopies(17, null));
        nothing.add(0);
        assertWholeAndStaged(column(Type.INTEGER), ALL, List.of(nothing), everyFunction());
        assertWholeAndStaged(column(Type.INTEGER, null, null), ALL, List.of(nothing), everyFunction());
        assertPlan(column(Type.VARCHAR).aggregate(ALL, call("array_agg", X), call("string_agg", X, lit(","))))
                .returns(row(null, null));
    }

    @Test
    void oneValueIsAPopulationButNoSample() {
        List<Object> one = row(1, 1, 5, true, true, null, null, 0.0, null, null, 0.0, null, 0.0, null, 5.0, 5.0, 5, 1);
        assertWholeAndStaged(column(Type.INTEGER, null, 5), ALL, List.of(one), everyFunction());
    }

    @Test
    void everyFunctionGivesTheAnswerOfPlainJava() {
        Random random = new Random(1);
        List<List<Object>> rows = new ArrayList<>();
        List<List<Object>> expected = new ArrayList<>();
        for (int group = 0; group < 8; group++) {
            int[] xs = random.ints(-40 + 8 * group, 200)
                    .distinct()
                    .limit(2 + 7 * group)
                    .toArray();
            int[] ys = random.ints(xs.length, 0, 1000).toArray();
            for (int i = 0; i < xs.length; i++) {
                rows.add(row(group, xs[i], ys[i]));
            }
            rows.add(row(group, null, 7));
            expected.add(reference(group, xs, ys));
        }
        Collections.shuffle(rows, random);
        PlanBuilder input = values(RowType.of("g", Type.INTEGER, "x", Type.INTEGER, "y", Type.INTEGER), rows);
        assertWholeAndStaged(input.repartition("y"), BY_G, expected, everyFunction());
    }

    private static List<Object> reference(int group, int[] xs, int[] ys) {
        int n = xs.length;
        List<Integer> given = Arrays.stream(xs).boxed().toList();
        int[] sorted = Arrays.stream(xs).sorted().toArray();
        double xx = products(xs, xs);
        double xy = products(xs, ys);
        int quarter = (n - 1) / 4;
        return row(
                group,
                ys[given.indexOf(sorted[0])],
                ys[given.indexOf(sorted[n - 1])],
                sorted[0],
                sorted[0] > 0,
                sorted[n - 1] > 0,
                xx / (n - 1),
                xx / (n - 1),
                xx / n,
                Math.sqrt(xx / (n - 1)),
                Math.sqrt(xx / (n - 1)),
                Math.sqrt(xx / n),
                xy / (n - 1),
                xy / n,
                xy / Math.sqrt(xx * products(ys, ys)),
                (sorted[(n - 1) / 2] + sorted[n / 2]) / 2.0,
                sorted[quarter] + (n - 1) % 4 / 4.0 * (sorted[quarter + 1] - sorted[quarter]),
                sorted[(n + 3) / 4 - 1],
                n);
    }

    private static double products(int[] xs, int[] ys) {
        double meanX = Arrays.stream(xs).average().orElseThrow();
        double meanY = Arrays.stream(ys).average().orElseThrow();
        return IntStream.range(0, xs.length)
                .mapToDouble(i -> (xs[i] - meanX) * (ys[i] - meanY))
                .sum();
    }

    @Test
    void varianceHoldsWhereValuesAreLargeBesideTheirSpread() {
        assertPlan(column(Type.DOUBLE, 1e9 + 4, 1e9 + 7, 1e9 + 13, 1e9 + 16).aggregate(ALL, call("var_samp", X)))
                .satisfies(rows -> assertThat((Double) rows.get(0).get(0)).isCloseTo(30, within(1e-5)));
    }

    @Test
    void anInfinityMakesVarianceNanAndAConstantHasNoCorrelation() {
        assertPlan(column(Type.DOUBLE, Double.POSITIVE_INFINITY).aggregate(ALL, call("var_pop", X)))
                .returns(row(Double.NaN));
        assertPlan(column(Type.DOUBLE, 0.1, 0.1, 0.1).aggregate(ALL, call("corr", X, Y), call("var_samp", X)))
                .returns(row(null, 0.0));
    }

    @Test
    void decimalsCountByTheirValue() {
        BigDecimal wide = new BigDecimal("3e25").setScale(2);
        assertPlan(column(Type.decimal(38, 2), wide, wide.negate(), wide).aggregate(ALL, call("median", X)))
                .returns(row(3e25));
        assertPlan(column(Type.decimal(5, 2), new BigDecimal("1.50"), new BigDecimal("2.50"))
                        .aggregate(ALL, call("median", X), call("var_pop", X)))
                .returns(row(2.0, 0.25));
    }

    @Test
    void theValueBesideAnExtremeMayBeNull() {
        assertPlan(column(Type.VARCHAR, null, "b", "a").aggregate(ALL, call("min_by", X, Y), call("max_by", X, Y)))
                .returns(row(null, "a"));
    }

    @Test
    void percentilesReachBothEndsOfAnyType() {
        assertPlan(column(Type.VARCHAR, "c", null, "a", "b")
                        .aggregate(
                                ALL,
                                call("percentile_disc", X, lit(0)),
                                call("percentile_disc", X, lit(0.5)),
                                call("percentile_disc", X, lit(1)),
                                call("percentile_disc", X, lit(null, Type.DOUBLE))))
                .returns(row("a", "b", "c", null));
    }

    @Test
    void aFractionIsOneNumberFromZeroToOne() {
        PlanBuilder input = column(Type.INTEGER, 1, 2);
        assertPlan(input.aggregate(ALL, call("percentile_cont", X, lit(1.5)))).fails(INVALID_ARGUMENT, "1.5");
        assertPlan(input.aggregate(ALL, call("percentile_cont", X, Y))).fails(INVALID_ARGUMENT, "the same");
    }

    @Test
    void listsKeepNullsAndStringsSkipThem() {
        assertWholeAndStaged(
                column(Type.VARCHAR, "b", null, "a", "b", ""),
                ALL,
                List.of(row(row("", "b", "a", null, "b"), row(null, "", "a", "b"), "b2a3b4", "b,a,", "bab", 3)),
                call("array_agg", X).orderBy(desc("y")),
                call("array_agg", X).distinct().orderBy(asc("x").nullsFirst()),
                call("string_agg", X, Expression.call("case", Y.eq(2), "2", Y.eq(3), "3", "4"))
                        .orderBy(asc("y")),
                call("string_agg", X, lit(",")).distinct().orderBy(desc("x")),
                call("string_agg", X, lit(null, Type.VARCHAR)).orderBy(asc("y")),
                count(X).distinct());
    }

    @Test
    void withoutAnOrderEveryValueComesOnce() {
        Aggregate[] lists = {call("array_agg", X), call("string_agg", X, lit("-"))};
        assertPlan(column(Type.VARCHAR, "a", null, "b")
                        .partialAggregate(ALL, lists)
                        .finalAggregate(ALL, lists))
                .satisfies(rows -> {
                    assertThat(new ArrayList<Object>((List<?>) rows.get(0).get(0)))
                            .containsExactlyInAnyOrder("a", "b", null);
                    assertThat(rows.get(0).get(1)).isIn("a-b", "b-a");
                });
    }

    @Test
    void aGroupTooLargeForOneStepIsFinishedInSeveral() {
        int size = 12_000;
        List<Integer> numbers = new ArrayList<>(IntStream.range(0, size).boxed().toList());
        Collections.shuffle(numbers, new Random(2));
        PlanBuilder plan = values(
                        RowType.of("x", Type.INTEGER),
                        numbers.stream().map(List::of).toList())
                .aggregate(
                        ALL,
                        call("median", X),
                        call("median", X.modulo(3)),
                        call("array_agg", X).orderBy(asc("x")),
                        call("string_agg", lit("a"), lit("b")));
        try (Engine engine = Engine.create();
                Task task = engine.newTask(plan.build())) {
            List<Integer> sorted = numbers.stream().sorted().toList();
            assertThat(task.toRows()).containsExactly(row((size - 1) / 2.0, 1.0, sorted, "ab".repeat(size - 1) + "a"));
        }
    }

    @Test
    void anEstimateIsCloseAndTheSameHoweverRowsAreDivided() {
        List<Integer> sizes = List.of(400, 513, 6000);
        List<List<Object>> rows = new ArrayList<>();
        sizes.forEach(size -> IntStream.range(0, size + 50).forEach(i -> rows.add(row(size, i % size, i))));
        Aggregate estimate = call("approx_count_distinct", X);
        Set<List<Object>> answers = new HashSet<>();
        assertPlan(values(RowType.of("g", Type.INTEGER, "x", Type.INTEGER, "y", Type.INTEGER), rows)
                        .repartition("y")
                        .aggregate(BY_G, estimate))
                .onLargeInput()
                .satisfies(answers::addAll);
        assertThat(answers).hasSameSizeAs(sizes).contains(row(400, 400L));
        assertThat(answers)
                .allSatisfy(answer -> assertThat((double) (Long) answer.get(1) / (Integer) answer.get(0))
                        .isCloseTo(1, within(0.05)));
    }

    @Test
    void badCallsAndIntermediatesAreRefused() {
        PlanBuilder text = column(Type.VARCHAR);
        assertThatThrownBy(() -> text.aggregate(ALL, call("bool_or", X))).hasMessageContaining("takes one BOOLEAN");
        assertThatThrownBy(() -> text.aggregate(ALL, call("corr", Y))).hasMessageContaining("takes two numbers");
        assertThatThrownBy(() -> text.aggregate(ALL, count().distinct())).hasMessageContaining("needs an argument");
        assertThatThrownBy(() ->
                        text.aggregate(ALL, call("array_agg", X).distinct().orderBy(asc("y"))))
                .hasMessageContaining("only by its arguments");
        assertThatThrownBy(() -> text.finalAggregate(ALL, call("median", X).as("x")))
                .hasMessageContaining("no partial median");
        assertPlan(column(Type.struct(RowType.of("sketch", Type.BINARY)), Map.of("sketch", new byte[3]))
                        .finalAggregate(ALL, call("approx_count_distinct", X).as("x")))
                .fails(INVALID_ARGUMENT, "3 bytes");
    }
}
