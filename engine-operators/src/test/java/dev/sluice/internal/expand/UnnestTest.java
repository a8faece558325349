package dev.sluice.internal.expand;

import static dev.sluice.dsl.Expressions.col;
import static dev.sluice.dsl.PlanBuilder.values;
import static dev.sluice.testing.PlanAssert.assertPlan;
import static dev.sluice.testing.PlanAssert.row;
import static dev.sluice.type.Type.INTEGER;
import static dev.sluice.type.Type.VARCHAR;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.dsl.PlanBuilder;
import dev.sluice.type.RowType;
import dev.sluice.type.Type;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class UnnestTest {
    private static final RowType TYPE = RowType.of("id", INTEGER, "items", Type.list(VARCHAR));

    private final PlanBuilder lists = values(
            TYPE,
            List.of(row(1, row("a", null, "c")), row(2, null), row(3, List.of()), row(4, List.of("d")), row(5, null)));

    @Test
    void eachElementGetsARowAndEmptyListsNone() {
        assertPlan(lists.unnest("items", "item", "position").select("id", "item", "position"))
                .returnsInOrder(row(1, "a", 1), row(1, null, 2), row(1, "c", 3), row(4, "d", 1));
    }

    @Test
    void theListStaysAvailableAndMayBeFiltered() {
        assertPlan(lists.filter(col("id").gt(1)).unnest("items", "item")).returns(row(4, List.of("d"), "d"));
    }

    @Test
    void aListLongerThanABatchIsCut() {
        List<String> items =
                IntStream.range(0, 8192).mapToObj(Integer::toString).toList();

        assertPlan(values(TYPE, List.of(row(1, items))).unnest("items", "item").select("item"))
                .onLargeInput()
                .returnsRowsInOrder(items.stream().map(List::of).toList());
    }

    @Test
    void aMapGivesItsEntriesAsStructs() {
        assertPlan(values(RowType.of("m", Type.map(VARCHAR, INTEGER)), List.of(row(Map.of("k", 7))))
                        .unnest("m", "entry")
                        .select("entry"))
                .returns(row(new TreeMap<>(Map.<String, Object>of("key", "k", "value", 7))));
    }

    @Test
    void otherTypesAndTakenNamesAreRefused() {
        assertThatThrownBy(() -> lists.unnest("id", "item")).hasMessageStartingWith("TYPE_MISMATCH");
        assertThatThrownBy(() -> lists.unnest("items", "id")).hasMessageStartingWith("DUPLICATE_COLUMN");
    }
}
