package dev.sluice.sql.internal.subquery;

import dev.sluice.sql.internal.algebra.Relation;
import dev.sluice.sql.internal.algebra.Scalar;
import dev.sluice.sql.internal.algebra.Scalars;
import dev.sluice.sql.internal.algebra.Symbol;
import dev.sluice.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * A subquery that no longer reads the outer row. Its rows for an outer row are those of the relation that meet the conditions.
 *
 * @param copies empty, or for each outer column the relation's own copy of it; the conditions then say just that they are the same
 */
record Detached(Relation relation, List<Scalar> conditions, Map<Symbol, Symbol> copies) {
    static Detached matching(Relation relation, List<Scalar> conditions) {
        return new Detached(relation, conditions, Map.of());
    }

    static Detached carrying(Relation relation, Map<Symbol, Symbol> copies) {
        List<Scalar> conditions = new ArrayList<>();
        copies.forEach((outer, copy) -> conditions.add(new Scalar.Call(
                "is_not_distinct_from", null, List.of(outer.reference(), copy.reference()), Type.BOOLEAN)));
        return new Detached(relation, conditions, copies);
    }

    boolean hasCopies() {
        return !copies.isEmpty();
    }

    Detached with(Relation other) {
        return new Detached(other, conditions, copies);
    }

    /** The same value, read from the copies. */
    Scalar localize(Scalar scalar) {
        return Scalars.rewrite(
                scalar,
                part -> part instanceof Scalar.Reference reference
                        ? copies.getOrDefault(reference.symbol(), reference.symbol())
                                .reference()
                        : part);
    }

    List<Scalar> localize(List<Scalar> scalars) {
        return scalars.stream().map(this::localize).toList();
    }
}
