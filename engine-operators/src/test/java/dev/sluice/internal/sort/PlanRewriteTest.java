package dev.sluice.internal.sort;

import static dev.sluice.dsl.Expressions.asc;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.dsl.PlanBuilder;
import dev.sluice.internal.operator.BuiltInNode;
import dev.sluice.internal.operator.RuntimeFilter;
import dev.sluice.plan.PlanNode;
import dev.sluice.table.MemoryTable;
import dev.sluice.type.RowType;
import dev.sluice.type.Type;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class PlanRewriteTest {
    private final MemoryTable table =
            MemoryTable.ofRows(RowType.of("a", Type.INTEGER, "b", Type.INTEGER, "c", Type.INTEGER), List.of());
    private final PlanBuilder scan = PlanBuilder.scan(table);

    @AfterEach
    void closeTable() {
        table.close();
    }

    @Test
    void pruningKeepsOnlyKeysAndNeededColumns() {
        assertThat(columnsReadForC(scan.orderBy(asc("a")))).containsExactly("a", "c");
        assertThat(columnsReadForC(scan.topN(1, asc("b")))).containsExactly("b", "c");
        assertThat(columnsReadForC(scan.repartition("a"))).containsExactly("a", "c");
        assertThat(columnsReadForC(scan.limit(1))).containsExactly("c");
    }

    @Test
    void runtimeFiltersPassOnlyWhereRowsAreNotCounted() {
        assertThat(filterReachesScan(scan.repartition("b").orderBy(asc("b")))).isTrue();
        assertThat(filterReachesScan(scan.topN(1, asc("b")))).isFalse();
        assertThat(filterReachesScan(scan.limit(1))).isFalse();
    }

    private static List<String> columnsReadForC(PlanBuilder plan) {
        return leaf(BuiltInNode.prune(plan.build(), Set.of("c"))).outputType().names();
    }

    private static boolean filterReachesScan(PlanBuilder plan) {
        RuntimeFilter filter = new RuntimeFilter("a", (context, column) -> List.of());
        return leaf(BuiltInNode.push(plan.build(), filter)).label().contains("join filters on a");
    }

    private static PlanNode leaf(PlanNode node) {
        return node.sources().isEmpty() ? node : leaf(node.sources().get(0));
    }
}
