package dev.sluice.internal.tuning;

import dev.sluice.operator.TaskContext;

/** A shortcut that must give the answer of the general code. Tests and the fuzzer force each on and off through {@link Forced}. */
public enum FastPath {
    // Expressions and scans.
    DICTIONARY_EVALUATION,
    SHARED_SUBEXPRESSIONS,
    CONJUNCT_REORDERING,
    ROW_MASKS,
    PAGE_SKIPPING,
    REGEX_AUTOMATON,
    BATCH_SEARCH,

    // Generated loops.
    GENERATED_LOOPS,

    // Aggregation.
    GROUP_ARRAY,
    RISING_GROUPS,
    BYPASS_GROUP_TABLE,

    // Joins.
    JOIN_FILTERS,
    JOIN_PACKED_KEYS,
    JOIN_DIRECT_TABLES,

    // Sorts and windows.
    GROUP_THRESHOLDS,
    RUNNING_TOTALS,
    ;

    /**
     * Whether to take the path, where it can be taken at all. Ask once for each operator or batch.
     *
     * @param pays what the engine would choose by itself
     */
    public boolean isTaken(TaskContext task, boolean pays) {
        Forced forced = task.attribute(Forced.class);
        return forced == null ? pays : forced.choices().getOrDefault(this, pays);
    }

    /** For a path that always pays. */
    public boolean isTaken(TaskContext task) {
        return isTaken(task, true);
    }
}
