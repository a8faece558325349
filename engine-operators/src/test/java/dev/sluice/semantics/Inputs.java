package dev.sluice.semantics;

import static dev.sluice.dsl.Expressions.count;
import static dev.sluice.dsl.PlanBuilder.values;
import static dev.sluice.type.Type.INTEGER;

import dev.sluice.dsl.PlanBuilder;
import dev.sluice.type.RowType;
import dev.sluice.type.Type;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;

/** Literal inputs, as SQL's VALUES gives them. */
final class Inputs {
    private Inputs() {}

    static PlanBuilder column(String name, Type type, Object... values) {
        return PlanBuilder.values(
                RowType.of(name, type),
                Arrays.stream(values).map(Collections::singletonList).toList());
    }

    static PlanBuilder integers(String name, Integer... values) {
        return column(name, INTEGER, (Object[]) values);
    }

    static PlanBuilder pairs(String first, String second, List<?>... rows) {
        return values(RowType.of(first, INTEGER, second, INTEGER), List.of(rows));
    }

    static PlanBuilder counted(PlanBuilder rows) {
        return rows.aggregate(List.of(), count().as("n"));
    }
}
