package dev.sluice.internal.grouping;

import static dev.sluice.dsl.Expressions.avg;
import static dev.sluice.dsl.Expressions.col;
import static dev.sluice.dsl.Expressions.count;
import static dev.sluice.dsl.Expressions.cube;
import static dev.sluice.dsl.Expressions.grouping;
import static dev.sluice.dsl.Expressions.lit;
import static dev.sluice.dsl.Expressions.max;
import static dev.sluice.dsl.Expressions.rollup;
import static dev.sluice.dsl.Expressions.sum;
import static dev.sluice.dsl.PlanBuilder.values;
import static dev.sluice.testing.PlanAssert.assertPlan;
import static dev.sluice.testing.PlanAssert.row;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.dsl.PlanBuilder;
import dev.sluice.expression.Aggregate;
import dev.sluice.expression.Expression;
import dev.sluice.type.RowType;
import dev.sluice.type.Type;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class GroupingTest {
    private static final RowType TYPE =
            RowType.of("a", Type.INTEGER, "b", Type.VARCHAR, "x", Type.INTEGER).and("id", Type.INTEGER);
    private static final Expression X = col("x");
    private static final List<List<Object>> ROWS = randomRows();
    private static final PlanBuilder INPUT = values(TYPE, ROWS).repartition("id");
    private static final PlanBuilder NOTHING = INPUT.filter(col("id").lt(0));
    private static final Map<Aggregate, Function<List<List<Object>>, Object>> PLAIN = Map.of(
            count(), List::size,
            sum(col("a")), rows -> total(present(rows, 0)),
            count().filter(X.gt(2)),
                    rows -> present(rows, 2).filter(x -> (Integer) x > 2).count());
    private static final Map<Aggregate, Function<List<List<Object>>, Object>> DISTINCT = Map.of(
            count(X).distinct(), rows -> present(rows, 2).distinct().count(),
            sum(X).distinct(), rows -> total(present(rows, 2).distinct()));
    private static final Map<Aggregate, Function<List<List<Object>>, Object>> OTHER_DISTINCT = Map.of(
            count(col("b")).distinct(), rows -> present(rows, 1).distinct().count(),
            sum(lit(12).dividedBy(X)).distinct().filter(X.ne(0)),
                    rows -> total(present(rows, 2)
                            .filter(x -> !x.equals(0))
                            .map(x -> 12 / (Integer) x)
                            .distinct()));

    private static List<List<Object>> randomRows() {
        Random random = new Random(3);
        List<String> words = Arrays.asList("p", "q", null);
        List<Integer> numbers = Arrays.asList(0, 1, 2, 5, 6, null);
        return IntStream.range(0, 30)
                .mapToObj(id -> row(
                        numbers.get(3 + random.nextInt(3)),
                        words.get(random.nextInt(3)),
                        numbers.get(random.nextInt(6)),
                        id))
                .toList();
    }

    private static Stream<Object> present(List<List<Object>> rows, int column) {
        return rows.stream().map(row -> row.get(column)).filter(Objects::nonNull);
    }

    private static Object total(Stream<?> values) {
        return values.map(Integer.class::cast).reduce(Integer::sum).orElse(null);
    }

    /** The keys of a set, with nulls for the rest of {@code keys}, then each function of the group's rows. */
    private static List<List<Object>> reference(
            List<String> keys, List<String> set, Collection<Function<List<List<Object>>, Object>> functions) {
        Map<List<Object>, List<List<Object>>> groups = ROWS.stream()
                .collect(Collectors.groupingBy(row -> keys.stream()
                        .map(key -> set.contains(key) ? row.get(TYPE.indexOf(key)) : null)
                        .toList()));
        return groups.entrySet().stream()
                .map(group -> Stream.concat(
                                group.getKey().stream(), functions.stream().map(each -> each.apply(group.getValue())))
                        .toList())
                .toList();
    }

    @Test
    void plainFilteredAndDistinctAggregatesMixUnderAnyKeys() {
        Map<Aggregate, Function<List<List<Object>>, Object>> calls = new LinkedHashMap<>();
        List<String> keys = List.of("a", "b");
        for (Map<Aggregate, Function<List<List<Object>>, Object>> more : List.of(PLAIN, DISTINCT, OTHER_DISTINCT)) {
            calls.putAll(more);
            Aggregate[] aggregates = calls.keySet().toArray(Aggregate[]::new);
            for (List<String> set : List.of(List.<String>of(), keys)) {
                assertPlan(INPUT.aggregate(set, aggregates)).returnsRows(reference(set, set, calls.values()));
            }
            assertPlan(INPUT.groupingSets(cube("a", "b"), aggregates))
                    .onLargeInput()
                    .returnsRows(cube("a", "b").stream()
                            .flatMap(set -> reference(keys, set, calls.values()).stream())
                            .toList());
        }
    }

    @Test
    void distinctAggregatesOfNothingGiveOneRow() {
        assertPlan(NOTHING.aggregate(
                        List.of(), count(), count(X).distinct(), max(col("b")).distinct()))
                .returns(row(0, 0, null));
    }

    @Test
    void nansAreOneDistinctValueAndSoAreZeros() {
        List<List<Object>> rows = List.of(row(0.0), row(-0.0), row(Double.NaN), row(Double.NaN), row(1.0));
        assertPlan(values(RowType.of("x", Type.DOUBLE), rows).aggregate(List.of(), count(X).distinct()))
                .returns(row(3));
    }

    @Test
    void distinctGivesEachRowOnce() {
        assertPlan(INPUT.select("b").distinct()).returns(row("p"), row("q"), row((Object) null));
        assertPlan(INPUT.select().distinct()).returns(row());
        assertPlan(NOTHING.select().distinct()).returns();
    }

    @Test
    void anEmptySetHasItsRowEvenForNoInput() {
        assertPlan(NOTHING.groupingSets(rollup("a"), count(), avg(X), Aggregate.call("median", X)))
                .returns(row(null, 0, null, null));
        assertPlan(NOTHING.groupingSets(
                        List.of(List.of(), List.of()), count(), count(lit(1)).distinct()))
                .returns(row(0, 0), row(0, 0));
        assertPlan(NOTHING.groupingSets(List.of(List.of("a")), count())).returns();
    }

    @Test
    void groupingTellsANullKeyFromAnAbsentOne() {
        assertPlan(values(TYPE, List.of(row(null, "p", 1, 1)))
                        .groupingSets(rollup("a", "b"), grouping("a", "b"), count(), grouping("b", "a")))
                .returns(row(null, "p", 0, 1, 0), row(null, null, 1, 1, 2), row(null, null, 3, 1, 3));
    }

    @Test
    void badSetsAndFiltersAreRefused() {
        assertThatThrownBy(() -> INPUT.groupingSets(List.of())).hasMessageContaining("no grouping set");
        assertThatThrownBy(() -> INPUT.groupingSets(rollup("z"))).hasMessageContaining("UNKNOWN_COLUMN");
        assertThatThrownBy(() -> INPUT.groupingSets(rollup("a"), grouping("b"))).hasMessageContaining("keys [a]");
        assertThatThrownBy(() -> cube("abcdefghijklm".split("", -1))).hasMessageContaining("at most 12");
        assertThatThrownBy(() -> INPUT.aggregate(List.of(), count().filter(X))).hasMessageContaining("must be BOOLEAN");
    }
}
