package dev.sluice.internal.aggregate;

import dev.sluice.internal.accumulate.BoundFunction;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An aggregate that has been checked against its source.
 *
 * @param inputs the columns that it reads: its arguments, or its one column of intermediate values
 * @param mask a boolean column that is true in the rows that it reads; null if it reads all
 * @param merges whether its input is intermediate values
 */
public record Call(
        String name,
        BoundFunction function,
        List<String> inputs,
        @Nullable String mask,
        boolean merges) {
    /** Every column that it needs. */
    public List<String> columns() {
        return Stream.concat(inputs.stream(), Stream.ofNullable(mask)).toList();
    }

    public Call named(String otherName) {
        return new Call(otherName, function, inputs, mask, merges);
    }

    /** The same function of other columns. */
    public Call reading(List<String> otherInputs, @Nullable String otherMask) {
        return new Call(name, function, otherInputs, otherMask, merges);
    }

    /** The call that finishes this one from the intermediate values in a column. */
    public Call merging(String column) {
        return new Call(name, function, List.of(column), null, true);
    }

    /** Those of the calls whose results are needed. */
    public static List<Call> needed(List<Call> calls, Set<String> needed) {
        return calls.stream().filter(call -> needed.contains(call.name)).toList();
    }

    /** The columns that are no keys, and that nothing reads but sums, counts and extremes. */
    static Set<String> onlyTotalled(List<String> keys, List<Call> calls) {
        Set<String> columns = columnsOf(List.of(), calls);
        keys.forEach(columns::remove);
        for (Call call : calls) {
            if (call.merges || call.function.parts().stream().anyMatch(part -> part.total() == null)) {
                call.columns().forEach(columns::remove);
            }
        }
        return columns;
    }

    /** The keys, and every column that the calls need. */
    public static Set<String> columnsOf(List<String> keys, List<Call> calls) {
        Set<String> columns = new LinkedHashSet<>(keys);
        calls.forEach(call -> columns.addAll(call.columns()));
        return columns;
    }
}
