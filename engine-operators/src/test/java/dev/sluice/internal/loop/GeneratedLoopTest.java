package dev.sluice.internal.loop;

import static dev.sluice.dsl.Expressions.avg;
import static dev.sluice.dsl.Expressions.call;
import static dev.sluice.dsl.Expressions.coalesce;
import static dev.sluice.dsl.Expressions.col;
import static dev.sluice.dsl.Expressions.count;
import static dev.sluice.dsl.Expressions.lit;
import static dev.sluice.dsl.Expressions.max;
import static dev.sluice.dsl.Expressions.min;
import static dev.sluice.dsl.Expressions.not;
import static dev.sluice.dsl.Expressions.sum;
import static dev.sluice.dsl.Expressions.when;
import static dev.sluice.error.ErrorCode.DIVISION_BY_ZERO;
import static dev.sluice.error.ErrorCode.NUMERIC_OVERFLOW;
import static dev.sluice.testing.PlanAssert.assertPlan;
import static dev.sluice.testing.PlanAssert.row;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Engine;
import dev.sluice.dsl.PlanBuilder;
import dev.sluice.expression.Expression;
import dev.sluice.internal.testing.RowComparison;
import dev.sluice.internal.tuning.FastPath;
import dev.sluice.internal.tuning.Forced;
import dev.sluice.table.MemoryTable;
import dev.sluice.task.Task;
import dev.sluice.task.TaskOptions;
import dev.sluice.type.RowType;
import dev.sluice.type.Type;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A generated loop gives what the general path gives. */
class GeneratedLoopTest {
    private static final Expression SMALL = col("small");
    private static final Expression LARGE = col("large");
    private static final Expression PRICE = col("price");
    private static final Expression RATE = col("rate");
    private static final Expression WIDE = col("wide");
    private static final Expression REAL = col("real");
    private static final Expression DOUBLE = col("double");
    private static final Expression X = col("x");
    private static final Expression Y = col("y");

    private static final Engine ENGINE = Engine.create();
    private static final MemoryTable TABLE = randomTable();

    @AfterAll
    static void close() {
        TABLE.close();
        ENGINE.close();
    }

    static Stream<Expression> formulas() {
        return Stream.of(
                SMALL.times(3).plus(LARGE).minus(7),
                LARGE.dividedBy(SMALL).plus(LARGE.modulo(SMALL)),
                PRICE.times(lit(1).minus(RATE)).times(RATE.plus(SMALL)),
                PRICE.dividedBy(RATE).plus(PRICE.modulo(RATE)),
                WIDE.minus(PRICE).negate(),
                SMALL.cast(Type.decimal(9, 3)).plus(PRICE.cast(Type.decimal(14, 4))),
                DOUBLE.times(REAL).minus(PRICE).dividedBy(SMALL).plus(0.5),
                when(PRICE.gt(RATE).and(SMALL.le(0)), PRICE)
                        .when(DOUBLE.lt(REAL).or(not(LARGE.ge(WIDE))), RATE)
                        .end(),
                when(SMALL.eq(3).or(RATE.isNull()), DOUBLE)
                        .when(SMALL.ne(-3).and(REAL.isNotNull()), REAL)
                        .otherwise(1),
                call("sqrt", call("abs", DOUBLE.times(SMALL))).negate(),
                coalesce(SMALL.plus(1), LARGE, 0));
    }

    @ParameterizedTest
    @MethodSource("formulas")
    void projectsAndTotalsAsTheGeneralPathDoes(Expression formula) {
        PlanBuilder all = PlanBuilder.scan(TABLE);
        assertSameInALoop(all.project(formula.as("value")));
        assertSameInALoop(
                all.aggregate(List.of(), sum(formula).as("sum"), min(formula).as("min")));
        assertSameInALoop(all.filter(col("key").ne(2))
                .aggregate(
                        List.of("key"),
                        avg(formula).as("avg"),
                        max(formula).as("max"),
                        count(formula).as("values"),
                        count().as("rows")));
    }

    @Test
    void aGroupWhoseRowsAreAllFilteredOutOrNullHasNoTotal() {
        Expression chosen = col("key").gt(1).and(SMALL.gt(0));
        assertSameInALoop(PlanBuilder.scan(TABLE)
                .aggregate(
                        List.of("key"),
                        sum(LARGE.plus(1)).filter(chosen).as("sum"),
                        min(REAL).filter(chosen).as("min"),
                        count().filter(chosen).as("count")));
    }

    @Test
    void whatALoopCannotComputeIsLeftToTheProjectionAndTheOtherAccumulators() {
        Expression matched = when(col("text").like("a%"), PRICE.times(RATE)).otherwise(0);
        assertSameInALoop(PlanBuilder.scan(TABLE)
                .aggregate(
                        List.of("large"),
                        sum(matched).as("matched"),
                        max(col("text")).as("last"),
                        max(WIDE.plus(1)).as("wide"),
                        count(col("text")).as("texts")));
    }

    @Test
    void aBatchThatOutgrowsAWordIsRedoneExactly() {
        BigDecimal most = BigDecimal.valueOf(Long.MAX_VALUE);
        PlanBuilder rows = pairs(Type.decimal(19, 0), row(most, 1), row(most, 1), row(2, 2));
        assertPlan(rows.aggregate(List.of(), sum(X.times(Y)).as("sum")))
                .returns(row(most.add(most).add(BigDecimal.valueOf(4))));
        assertPlan(pairs(Type.decimal(20, 0), row(most.add(most), 1))
                        .project(X.plus(Y).minus(Y)))
                .returns(row(most.add(most)));
    }

    @Test
    void errorsAreThoseOfTheGeneralPath() {
        assertPlan(pairs(Type.INTEGER, row(Integer.MAX_VALUE, 1))
                        .project(X.plus(Y).minus(Y)))
                .fails(NUMERIC_OVERFLOW);
        assertPlan(pairs(Type.BIGINT, row(Long.MIN_VALUE, -1)).aggregate(List.of(), sum(X.dividedBy(Y))))
                .fails(NUMERIC_OVERFLOW);
        assertPlan(pairs(Type.DOUBLE, row(1e200, 1.0)).aggregate(List.of(), sum(Y.dividedBy(X.times(X)))))
                .fails(NUMERIC_OVERFLOW);
        assertPlan(pairs(Type.DOUBLE, row(1.0, 0.0)).project(X.dividedBy(Y).times(0)))
                .fails(DIVISION_BY_ZERO);
    }

    @Test
    void aBranchThatIsNotTakenRaisesNothing() {
        Expression guarded = when(Y.ne(0), X.dividedBy(Y)).otherwise(-1);
        assertPlan(pairs(Type.INTEGER, row(6, 0), row(6, 2)).aggregate(List.of(), sum(guarded)))
                .returns(row(2));
    }

    private static void assertSameInALoop(PlanBuilder plan) {
        assertThat(RowComparison.difference(run(plan, false), run(plan, true), false))
                .isEmpty();
    }

    private static List<List<@Nullable Object>> run(PlanBuilder plan, boolean inLoops) {
        TaskOptions options = TaskOptions.builder()
                .batchRows(128)
                .attribute(Forced.class, Forced.of(FastPath.GENERATED_LOOPS, inLoops))
                .build();
        try (Task task = ENGINE.newTask(plan.build(), options)) {
            List<List<@Nullable Object>> rows = task.toRows();
            assertThat(LoopStats.rowsInLoops(task) > 0).isEqualTo(inLoops);
            return rows;
        }
    }

    private static PlanBuilder pairs(Type type, List<?>... rows) {
        return PlanBuilder.values(RowType.of("x", type, "y", type), List.of(rows));
    }

    /** No number is zero, so that any may divide. */
    private static MemoryTable randomTable() {
        Random random = new Random(1);
        List<List<?>> rows = new ArrayList<>();
        for (int i = 0; i < 500; i++) {
            @Nullable
            Object[] values = {
                random.nextInt(5),
                random.nextInt(-9, 9) | 1,
                random.nextLong(-20, 20) << 33 | 1,
                BigDecimal.valueOf(random.nextInt(-99_999, 99_999) | 1, 2),
                BigDecimal.valueOf(random.nextInt(-999, 999) | 1, 3),
                BigDecimal.valueOf(random.nextLong(-1L << 40, 1L << 40) | 1, 1),
                random.nextFloat(1, 2),
                random.nextDouble(1, 2),
                random.nextBoolean() ? "ab" : "ba"
            };
            values[random.nextInt(values.length)] = null;
            rows.add(row(values));
        }
        RowType type = RowType.of("key", Type.INTEGER, "small", Type.INTEGER, "large", Type.BIGINT)
                .and("price", Type.decimal(12, 2))
                .and("rate", Type.decimal(4, 3))
                .and("wide", Type.decimal(30, 1))
                .and("real", Type.REAL)
                .and("double", Type.DOUBLE)
                .and("text", Type.VARCHAR);
        return MemoryTable.ofRows(type, rows);
    }
}
