package dev.sluice.stress.fuzz.query;

import static dev.sluice.dsl.Expressions.asc;
import static dev.sluice.dsl.Expressions.desc;
import static java.util.stream.Collectors.joining;

import dev.sluice.expression.SortKey;
import dev.sluice.stress.fuzz.data.Choices;
import java.util.List;

/** Sort keys in both languages. */
record Ordering(List<SortKey> keys) {
    /** The columns in this order, each in a random direction and with its nulls at a random end. */
    static Ordering random(List<String> columns, Choices choices) {
        return new Ordering(columns.stream()
                .map(column -> choices.oneIn(2) ? asc(column) : desc(column))
                .map(key -> choices.oneIn(2) ? key : choices.oneIn(2) ? key.nullsFirst() : key.nullsLast())
                .toList());
    }

    SortKey[] array() {
        return keys.toArray(SortKey[]::new);
    }

    /** The ORDER BY clause after a space, or nothing if there are no keys. */
    String sql() {
        return keys.isEmpty()
                ? ""
                : keys.stream()
                        .map(key -> key.column()
                                + (key.isDescending() ? " DESC" : "")
                                + (key.isNullsFirst() ? " NULLS FIRST" : " NULLS LAST"))
                        .collect(joining(", ", " ORDER BY ", ""));
    }
}
