package dev.sluice.sql;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.Engine;
import dev.sluice.plan.PlanNode;
import dev.sluice.task.Task;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Names in a join of many tables, each with a column of its own and one that all have. */
class WideJoinTest {
    private static final Sql SQL = Sql.builder().build();

    @Test
    void aChainOfSixtyFourTablesIsFollowed() {
        String links = IntStream.range(1, 64)
                .mapToObj(i -> "own" + i + " = own" + (i - 1))
                .collect(joining(" AND "));
        PlanNode plan = SQL.plan("SELECT OWN63, own0 + 1 AS own5 FROM " + tables(64) + " WHERE own9 = 2 AND " + links);

        assertThat(plan.outputType().names()).containsExactly("own63", "own5");
        assertThat(rows(plan)).containsExactly(List.of(2, 3));
    }

    @Test
    void aSubquerysOwnColumnHidesTheJoins() {
        PlanNode plan = SQL.plan("SELECT DISTINCT (SELECT own1 + own2 FROM (VALUES (40)) v(own1)) FROM " + tables(9)
                + " WHERE own2 = 2");

        assertThat(rows(plan)).containsExactly(List.of(42));
    }

    @Test
    void aColumnOfSeveralTablesIsAmbiguous() {
        assertThatThrownBy(() -> SQL.plan("SELECT own1 FROM " + tables(9) + " WHERE shared = 0"))
                .hasMessageContaining("ambiguous");
    }

    private static String tables(int count) {
        return IntStream.range(0, count)
                .mapToObj(i -> "(VALUES (1, 0), (2, 0)) t" + i + "(own" + i + ", shared)")
                .collect(joining(", "));
    }

    private static List<List<Object>> rows(PlanNode plan) {
        try (Engine engine = Engine.create();
                Task task = engine.newTask(plan)) {
            return task.toRows();
        }
    }
}
