package dev.sluice.dsl;

import static dev.sluice.dsl.Expressions.asc;
import static dev.sluice.dsl.Expressions.col;
import static dev.sluice.dsl.Expressions.count;
import static dev.sluice.dsl.Expressions.desc;
import static dev.sluice.dsl.Expressions.firstValue;
import static dev.sluice.dsl.Expressions.grouping;
import static dev.sluice.dsl.Expressions.lit;
import static dev.sluice.dsl.Expressions.max;
import static dev.sluice.dsl.Expressions.min;
import static dev.sluice.dsl.Expressions.rank;
import static dev.sluice.dsl.Expressions.rollup;
import static dev.sluice.dsl.Expressions.when;
import static dev.sluice.dsl.PlanBuilder.scan;
import static dev.sluice.dsl.PlanBuilder.values;
import static dev.sluice.testing.PlanAssert.assertPlan;
import static dev.sluice.testing.PlanAssert.row;
import static dev.sluice.type.Type.INTEGER;
import static dev.sluice.type.Type.INTERVAL;
import static dev.sluice.type.Type.TIME;
import static dev.sluice.type.Type.TIMESTAMP;
import static dev.sluice.type.Type.VARCHAR;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.expression.Aggregate;
import dev.sluice.table.MemoryTable;
import dev.sluice.type.Interval;
import dev.sluice.type.RowType;
import dev.sluice.type.Type;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The types that are neither numbers nor strings pass through every step, as payload and as keys. */
class TypesThroughStepsTest {
    private static final List<String> ID = List.of("id");
    private static final List<String> V = List.of("v");

    /** Two values of a type in ascending order. Its rows number them 1 and 2, and a null 3. */
    record Sample(Type type, Object low, Object high) {
        List<List<Object>> rows() {
            return List.of(row(1, low), row(2, high), row(3, null));
        }

        PlanBuilder plan() {
            return values(RowType.of("id", INTEGER, "v", type), rows());
        }

        PlanBuilder twice() {
            return plan().unionAll(plan());
        }

        @Override
        public String toString() {
            return type.toString();
        }
    }

    static Stream<Sample> samples() {
        Type tags = Type.struct(RowType.of("tags", Type.list(VARCHAR)));
        return Stream.of(
                new Sample(Type.BINARY, new byte[0], new byte[] {-1, 0}),
                new Sample(TIME, LocalTime.MIDNIGHT, LocalTime.of(23, 59, 59, 999_999_000)),
                new Sample(TIMESTAMP, LocalDateTime.of(1969, 12, 31, 23, 59), LocalDateTime.of(2024, 2, 29, 1, 2)),
                new Sample(Type.TIMESTAMP_TZ, Instant.ofEpochMilli(-1), Instant.ofEpochMilli(1_700_000_000_001L)),
                new Sample(INTERVAL, new Interval(0, 29, -5), new Interval(1, 0, 7)),
                new Sample(Type.list(INTEGER), List.of(), row(1, null)),
                new Sample(tags, Map.of("tags", List.of("a")), Map.of("tags", row("a", null))),
                new Sample(Type.map(VARCHAR, Type.list(INTEGER)), Map.of(), Map.of("a", List.of(1, 2))));
    }

    @ParameterizedTest
    @MethodSource("samples")
    void passesAsPayload(Sample sample) {
        PlanBuilder rows = sample.plan();
        PlanBuilder ids = rows.select("id");
        PlanBuilder others = ids.project(col("id").as("other"));
        PlanBuilder sorted = rows.orderBy(asc("id"));
        Map<String, PlanBuilder> plans = Map.ofEntries(
                Map.entry("filter", rows.filter(col("id").modulo(5).gt(0))),
                Map.entry(
                        "case",
                        rows.project(
                                col("id"), when(col("id").lt(3), col("v")).end().as("v"))),
                Map.entry("probe side", rows.join(ids, "id", "id")),
                Map.entry("build side", ids.join(rows, "id", "id")),
                Map.entry(
                        "unmatched build rows",
                        others.limit(1).join(Join.full(rows).on("other", "id"))),
                Map.entry(
                        "nested loop",
                        others.join(Join.inner(rows).where(col("id").eq(col("other"))))),
                Map.entry(
                        "merge join",
                        ids.orderBy(asc("id")).mergeJoin(Join.inner(sorted).on("id", "id"))),
                Map.entry(
                        "aggregate",
                        sample.twice()
                                .aggregate(
                                        ID,
                                        Aggregate.call("any_value", col("v")).as("v"))),
                Map.entry(
                        "streaming aggregate",
                        sorted.streamingAggregate(ID, max(col("v")).as("v"))),
                Map.entry(
                        "collect and unnest",
                        rows.aggregate(ID, Aggregate.call("array_agg", col("v")).as("all"))
                                .unnest("all", "v")),
                Map.entry("order by", sorted),
                Map.entry("top-N", rows.topN(3, desc("id"))),
                Map.entry("limit", rows.limit(3)),
                Map.entry(
                        "single row",
                        rows.filter(col("id").eq(2))
                                .singleRow()
                                .unionAll(rows.filter(col("id").ne(2)))),
                Map.entry(
                        "window",
                        rows.window(ID, List.of(), firstValue(col("v")).as("w")).project(col("id"), col("w").as("v"))),
                Map.entry("top-N per group", sample.twice().topNPerGroup(ID, List.of(asc("id")), 1)),
                Map.entry(
                        "exchanges",
                        rows.repartition("id").partialOrderBy(asc("id")).localMerge(asc("id"))));

        assertAllGive(sample.rows(), plans);
    }

    @ParameterizedTest
    @MethodSource("samples")
    void servesAsAKey(Sample sample) {
        PlanBuilder rows = sample.plan();
        PlanBuilder keys = rows.select("v");
        Aggregate id = min(col("id")).as("id");
        Map<String, PlanBuilder> plans = Map.ofEntries(
                Map.entry("join", rows.join(Join.semi(keys).onNullEqual("v", "v"))),
                Map.entry(
                        "merge join",
                        rows.orderBy(asc("v"))
                                .mergeJoin(Join.semi(keys.orderBy(asc("v"))).onNullEqual("v", "v"))),
                Map.entry("aggregate", sample.twice().aggregate(V, id)),
                Map.entry(
                        "grouping sets",
                        rows.groupingSets(rollup("v"), id, grouping("v").as("g"))
                                .filter(col("g").eq(0))),
                Map.entry(
                        "streaming aggregate", sample.twice().orderBy(asc("v")).streamingAggregate(V, id)),
                Map.entry("intersect", sample.twice().intersect(rows)),
                Map.entry("except all", sample.twice().exceptAll(rows)),
                Map.entry("window", rows.select("v").window(List.of(), List.of(asc("v")), rank().as("id"))),
                Map.entry("top-N per group", sample.twice().topNPerGroup(V, List.of(asc("id")), 1)),
                Map.entry("repartition", rows.repartition("v")));

        assertAllGive(sample.rows(), plans);
        assertPlan(rows.orderBy(asc("v"))).returnsRowsInOrder(sample.rows());
        assertPlan(rows.topN(1, asc("v"))).returns(row(1, sample.low()));
        assertPlan(sample.twice()
                        .aggregate(List.of(), count(col("v")).distinct().as("n")))
                .returns(row(2));
    }

    @ParameterizedTest
    @MethodSource("samples")
    void isStoredInATableAndFoundByAFilterOrAJoin(Sample sample) {
        try (MemoryTable table = MemoryTable.ofRows(sample.plan().outputType(), sample.rows())) {
            assertPlan(scan(table).filter(col("v").eq(lit(sample.high(), sample.type()))))
                    .returns(row(2, sample.high()));
            assertPlan(scan(table).join(sample.plan().select("v"), "v", "v"))
                    .returnsRows(sample.rows().subList(0, 2));
        }
    }

    private static void assertAllGive(List<List<Object>> rows, Map<String, PlanBuilder> plans) {
        assertThat(plans)
                .allSatisfy((step, plan) -> assertPlan(plan.select("id", "v")).returnsRows(rows));
    }
}
