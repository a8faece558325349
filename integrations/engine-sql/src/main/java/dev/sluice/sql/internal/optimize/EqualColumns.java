package dev.sluice.sql.internal.optimize;

import dev.sluice.sql.internal.algebra.Relations;
import dev.sluice.sql.internal.algebra.Scalar;
import dev.sluice.sql.internal.algebra.Symbol;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The sets of columns that some conditions make equal, directly or through each other. */
final class EqualColumns {
    private final Map<Symbol, List<Symbol>> sets = new LinkedHashMap<>();

    /** Takes notice only of {@linkplain Conditions#equalColumns equalities of two columns}. */
    EqualColumns(List<Scalar> conditions) {
        for (Scalar condition : conditions) {
            List<Symbol> pair = Conditions.equalColumns(condition);
            if (!pair.isEmpty() && !of(pair.get(0)).contains(pair.get(1))) {
                List<Symbol> merged = Relations.concat(of(pair.get(0)), of(pair.get(1)));
                merged.forEach(member -> sets.put(member, merged));
            }
        }
    }

    /** The column and those that equal it. */
    List<Symbol> of(Symbol column) {
        return sets.getOrDefault(column, List.of(column));
    }

    /** Every set of more than one. */
    List<List<Symbol>> all() {
        return sets.values().stream().distinct().toList();
    }
}
