package dev.sluice.semantics;

import static dev.sluice.dsl.Expressions.asc;
import static dev.sluice.dsl.Expressions.col;
import static dev.sluice.dsl.PlanBuilder.scan;
import static dev.sluice.error.ErrorCode.TOO_MANY_ROWS;
import static dev.sluice.semantics.Inputs.counted;
import static dev.sluice.semantics.Inputs.integers;
import static dev.sluice.semantics.Inputs.pairs;
import static dev.sluice.testing.PlanAssert.assertPlan;
import static dev.sluice.testing.PlanAssert.row;
import static dev.sluice.type.Type.INTEGER;

import dev.sluice.dsl.Join;
import dev.sluice.dsl.PlanBuilder;
import dev.sluice.expression.Expression;
import dev.sluice.table.MemoryTable;
import dev.sluice.type.RowType;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.DisplayName;
import org.junit.jupiter.api.Test;

/** What joins and subqueries mean where nulls, conditions and limits are involved. */
class JoinSemanticsTest {
    private static final PlanBuilder PROBE = integers("x", 7, 8, null);
    private static final PlanBuilder LEFT = pairs("k", "a", row(1, 5), row(1, 9));
    private static final PlanBuilder RIGHT = pairs("rk", "b", row(1, 2), row(1, 3), row(1, 7));
    private static final Expression A_BELOW_B = col("a").lt(col("b"));
    private static final PlanBuilder BUILD_KEYS = integers("b", 2, null);

    /** A table, since join filters reach only scans. */
    private static final MemoryTable KEYS =
            MemoryTable.ofRows(RowType.of("k", INTEGER), List.of(row(1), row(2), row((Object) null)));

    @AfterAll
    static void closeTable() {
        KEYS.close();
    }

    @Test
    @DisplayName("NOT IN: a null probe key is dropped")
    void notInANullProbeKeyIsDropped() {
        assertPlan(PROBE.join(Join.anti(integers("y", 8)).onNullAware("x", "y")))
                .returns(row(7));
    }

    @Test
    @DisplayName("NOT IN: one null on the build side drops every row")
    void notInOneNullOnTheBuildSideDropsEveryRow() {
        assertPlan(PROBE.join(Join.anti(integers("y", 8, null)).onNullAware("x", "y")))
                .returns();
    }

    @Test
    @DisplayName("NOT IN: an empty build side keeps every row, null too")
    void notInAnEmptyBuildSideKeepsEveryRowNullToo() {
        PlanBuilder none = integers("y", 8).filter(col("y").gt(9));

        assertPlan(PROBE.join(Join.anti(none).onNullAware("x", "y")).orderBy(asc("x")))
                .returnsInOrder(row(7), row(8), row((Object) null));
    }

    @Test
    @DisplayName("NOT EXISTS is not null-aware")
    void notExistsIsNotNullAware() {
        assertPlan(PROBE.join(Join.anti(integers("y", 8, null)).on("x", "y")).orderBy(asc("x")))
                .returnsInOrder(row(7), row((Object) null));
    }

    @Test
    @DisplayName("correlated NOT IN sees only its own group's null")
    void correlatedNotInSeesOnlyItsOwnGroupsNull() {
        Join notIn = Join.anti(pairs("y", "g", row(null, 1))).on("g", "g").onNullAware("x", "y");

        assertPlan(pairs("x", "g", row(7, 1), row(7, 2)).join(notIn)).returns(row(7, 2));
    }

    @Test
    @DisplayName("IN as a value is three-valued")
    void inAsAValueIsThreeValued() {
        assertPlan(PROBE.join(Join.mark(integers("y", 8, null), "found").onNullAware("x", "y"))
                        .orderBy(asc("x")))
                .returnsInOrder(row(7, null), row(8, true), row(null, null));
    }

    @Test
    @DisplayName("a scalar subquery with two rows is an error")
    void aScalarSubqueryWithTwoRowsIsAnError() {
        assertPlan(integers("d", 0, 4)
                        .crossJoin(integers("y", 1, 2).singleRow())
                        .select("y"))
                .fails(TOO_MANY_ROWS);
    }

    @Test
    @DisplayName("LEFT JOIN with a residual filter")
    void leftJoinWithAResidualFilter() {
        assertPlan(LEFT.join(Join.left(RIGHT).on("k", "rk").where(A_BELOW_B))
                        .select("a", "b")
                        .orderBy(asc("a")))
                .returnsInOrder(row(5, 7), row(9, null));
    }

    @Test
    @DisplayName("FULL JOIN with a residual filter")
    void fullJoinWithAResidualFilter() {
        assertPlan(LEFT.join(Join.full(RIGHT).on("k", "rk").where(A_BELOW_B))
                        .select("a", "b")
                        .orderBy(asc("a"), asc("b")))
                .returnsInOrder(row(5, 7), row(9, null), row(null, 2), row(null, 3));
    }

    @Test
    @DisplayName("the same filter in WHERE")
    void theSameFilterInWhere() {
        assertPlan(LEFT.join(Join.left(RIGHT).on("k", "rk")).filter(A_BELOW_B).select("a", "b"))
                .returns(row(5, 7));
    }

    @Test
    @DisplayName("a join filter must not shrink an outer side")
    void aJoinFilterMustNotShrinkAnOuterSide() {
        assertPlan(counted(scan(KEYS).join(Join.left(BUILD_KEYS).on("k", "b")))).returns(row(3));
    }

    @Test
    @DisplayName("null-equal join keys")
    void nullEqualJoinKeys() {
        assertPlan(counted(scan(KEYS).join(Join.inner(BUILD_KEYS).onNullEqual("k", "b"))))
                .returns(row(2));
    }

    @Test
    @DisplayName("a join filter must not cross a LIMIT")
    void aJoinFilterMustNotCrossALimit() {
        assertPlan(scan(KEYS)
                        .orderBy(asc("k"))
                        .limit(1)
                        .join(BUILD_KEYS, "k", "b")
                        .select("k"))
                .returns();
    }
}
