package dev.sluice.stress.workload;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.dsl.PlanBuilder;
import java.util.List;
import org.junit.jupiter.api.Test;

class RelationTest {
    private static final Row FIRST = new Row(1L, 10, "a");
    private static final Row SECOND = new Row(null, 20, null);

    private final Relation ordered = Relation.values(List.of(FIRST, SECOND));
    private final Relation unordered = ordered.moved(PlanBuilder::gather);

    @Test
    void orderCountsOnlyWhereThePlanPromisesIt() {
        assertThat(ordered.mismatch(List.of(FIRST, SECOND))).isEmpty();
        assertThat(ordered.mismatch(List.of(SECOND, FIRST))).isPresent();
        assertThat(unordered.mismatch(List.of(SECOND, FIRST))).isEmpty();
    }

    @Test
    void aLostOrRepeatedRowIsAMismatch() {
        assertThat(unordered.mismatch(List.of(FIRST))).contains("expected 2 rows and got 1");
        assertThat(unordered.mismatch(List.of(FIRST, FIRST))).isPresent();
    }
}
