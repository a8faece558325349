package dev.sluice.internal.function.nested;

import static dev.sluice.error.ErrorCode.INVALID_ARGUMENT;
import static dev.sluice.error.ErrorCode.TYPE_MISMATCH;
import static dev.sluice.error.ErrorCode.UNKNOWN_COLUMN;
import static dev.sluice.expression.Expression.call;
import static dev.sluice.expression.Expression.literal;
import static dev.sluice.internal.function.Calls.on;
import static dev.sluice.testing.PlanAssert.row;
import static dev.sluice.type.Type.INTEGER;
import static dev.sluice.type.Type.VARCHAR;

import dev.sluice.expression.Expression;
import dev.sluice.internal.function.Calls;
import dev.sluice.type.Type;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

class NestedFunctionsTest {
    private static final Expression NO_STRING = literal(null, VARCHAR);

    private final Calls letters = on(Type.list(VARCHAR), row("b", null, "a", "b"));
    private final Calls ages = on(Type.map(VARCHAR, INTEGER), new TreeMap<>(Map.of("ann", 7, "bob", 9)));

    @Test
    void positionsCountFromOneAndMissOutsideTheList() {
        letters.gives(4, "cardinality").gives("b", "element_at", 1).gives(null, "element_at", 2);
        letters.gives(null, "element_at", 0).gives(null, "element_at", 5).gives(null, "element_at", Long.MIN_VALUE);
        letters.gives(row("a", "b"), "list_slice", 3, Long.MAX_VALUE).gives(List.of(), "list_slice", 3, -1);
    }

    @Test
    void aListIsSearchedByValue() {
        letters.gives(true, "list_contains", "a")
                .gives(false, "list_contains", "z")
                .gives(null, "list_contains", NO_STRING);
        letters.gives(3, "list_position", "a")
                .gives(2, "list_position", NO_STRING)
                .gives(null, "list_position", "z");
        letters.gives("a", "list_min").gives("b", "list_max").fails(TYPE_MISMATCH, "list_contains", 1);
        on(Type.list(INTEGER), List.of()).gives(null, "list_max");
    }

    @Test
    void listsAreBuiltAndRearranged() {
        on(1).gives(row(1, null, 2.5), "list", literal(null, INTEGER), 2.5);
        letters.gives(row("b", "a", null, "b"), "list_reverse")
                .gives(row("a", "b", "b", null), "list_sort")
                .gives(row("b", null, "a"), "list_distinct")
                .gives(row("b", null, "a", "b", null), "list_append", NO_STRING)
                .gives(row("b", null, "a", "b", "c"), "list_concat", call("list", "c"))
                .gives("b, a, b", "array_to_string", ", ")
                .fails(TYPE_MISMATCH, "flatten");
        on(Type.list(Type.list(INTEGER)), row(List.of(1, 2), null, List.of(3))).gives(row(1, 2, 3), "flatten");
    }

    @Test
    void aStructsFieldsAreReadByName() {
        on("x").gives(new TreeMap<>(Map.<String, Object>of("a", "x", "b", 2)), x -> call("struct", "a", x, "b", 2))
                .gives("x", x -> call("field", call("struct", "a", 1, "b", x), "b"))
                .fails(UNKNOWN_COLUMN, x -> call("field", call("struct", "a", x), "c"))
                .fails(TYPE_MISMATCH, "field", "a");
    }

    @Test
    void aMapIsReadByKey() {
        ages.gives(9, "element_at", "bob").gives(null, "element_at", "eve").gives(null, "element_at", NO_STRING);
        ages.gives(true, "map_contains", "ann")
                .gives(false, "map_contains", "eve")
                .gives(2, "cardinality");
        ages.gives(row("ann", "bob"), "map_keys")
                .gives(row(7, 9), "map_values")
                .gives(7, map -> call("map_entries", map).element(1).field("value"));
    }

    @Test
    void aMapNeedsOneValueForEachDistinctKey() {
        on(Type.list(VARCHAR), List.of("k"))
                .gives(Map.of("k", 1), "map", call("list", 1))
                .fails(INVALID_ARGUMENT, "map", call("list", 1, 2));
        on(Type.list(VARCHAR), row("k", "k")).fails(INVALID_ARGUMENT, "map", call("list", 1, 2));
        on(Type.list(VARCHAR), row("k", null)).fails(INVALID_ARGUMENT, "map", call("list", 1, 2));
    }
}
