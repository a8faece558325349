package dev.sluice.internal.set;

import static dev.sluice.dsl.Expressions.count;
import static dev.sluice.dsl.PlanBuilder.values;
import static dev.sluice.testing.PlanAssert.assertPlan;
import static dev.sluice.testing.PlanAssert.row;
import static dev.sluice.type.Type.BIGINT;
import static dev.sluice.type.Type.INTEGER;
import static dev.sluice.type.Type.VARCHAR;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.dsl.PlanBuilder;
import dev.sluice.type.RowType;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

class SetOperationsTest {
    private final PlanBuilder first = numbers("times", 1, 1, 1, 2, 2, 3, null, null);
    private final PlanBuilder second = numbers("other", 1, 2, 2, 2, 4, null);

    @Test
    void unionAllKeepsEveryRow() {
        assertPlan(first.unionAll(second)).returnsRows(rows(1, 1, 1, 1, 2, 2, 2, 2, 2, 3, 4, null, null, null));
    }

    @Test
    void intersectionAndDifferenceTakeNullsAsEqual() {
        assertPlan(first.intersect(second)).returnsRows(rows(1, 2, null));
        assertPlan(first.except(second)).returnsRows(rows(3));
    }

    @Test
    void withAllTheyCountRepeats() {
        assertPlan(first.intersectAll(second)).returnsRows(rows(1, 2, 2, null));
        assertPlan(first.exceptAll(second)).returnsRows(rows(1, 1, 3, null));
    }

    @Test
    void anEmptySideIsNoSpecialCase() {
        assertPlan(first.intersectAll(numbers("x"))).returns();
        assertPlan(numbers("x").except(first)).returns();
        assertPlan(second.exceptAll(numbers("x"))).returnsRows(rows(1, 2, 2, 2, 4, null));
    }

    @Test
    void rowsAreComparedWholeEvenIfOnlyCounted() {
        assertPlan(first.exceptAll(second).aggregate(List.of(), count())).returns(row(4));
    }

    @Test
    void numbersWidenAndTheFirstInputNamesTheColumns() {
        PlanBuilder union = numbers("x", 1).unionAll(values(RowType.of("y", BIGINT), List.of(row(1L << 40))));

        assertThat(union.outputType()).isEqualTo(RowType.of("x", BIGINT));
        assertPlan(union).returns(row(1), row(1L << 40));
    }

    @Test
    void aJoinFilterReachesEachInputUnderItsOwnName() {
        assertPlan(first.unionAll(second)
                        .join(numbers("key", 3, 4), "times", "key")
                        .select("key"))
                .returns(row(3), row(4));
    }

    @Test
    void aLongChainOfUnionsIsOneNode() {
        PlanBuilder union = numbers("x", 0);
        for (int i = 1; i < 200; i++) {
            union = union.unionAll(numbers("x", i));
        }

        assertThat(union.build().sources()).hasSize(200);
        assertPlan(union.aggregate(List.of(), count())).onLargeInput().returns(row(200));
    }

    @Test
    void inputsThatDoNotMatchAreRefusedByColumn() {
        assertThatThrownBy(() -> first.unionAll(values(RowType.of("name", VARCHAR), List.of())))
                .hasMessageContainingAll("TYPE_MISMATCH", "times INTEGER with name VARCHAR");
        assertThatThrownBy(() -> first.except(values(RowType.EMPTY, List.of())))
                .hasMessageContainingAll("TYPE_MISMATCH", "1 columns with 0");
    }

    private static PlanBuilder numbers(String name, Integer... values) {
        return values(RowType.of(name, INTEGER), rows(values));
    }

    private static List<List<Object>> rows(Integer... values) {
        return Arrays.stream(values).map(value -> row(value)).toList();
    }
}
