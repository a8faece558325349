package dev.sluice.sql.internal.subquery;

import dev.sluice.sql.internal.algebra.Relation;
import dev.sluice.sql.internal.algebra.Relations;
import dev.sluice.sql.internal.algebra.Scalar;
import dev.sluice.sql.internal.algebra.Scalars;
import dev.sluice.sql.internal.algebra.Symbol;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.Set;

/** Finds the columns that a relation without subqueries takes from the queries around it, once for each. One thread. */
final class Correlations {
    private final IdentityHashMap<Relation, Set<Symbol>> known = new IdentityHashMap<>();

    Set<Symbol> of(Relation relation) {
        Set<Symbol> found = known.get(relation);
        if (found == null) {
            found = new LinkedHashSet<>();
            for (Scalar scalar : Relations.scalars(relation)) {
                found.addAll(Scalars.symbols(scalar));
            }
            for (Relation input : relation.inputs()) {
                if (!found.isEmpty()) {
                    input.outputs().forEach(found::remove);
                }
            }
            for (Relation input : relation.inputs()) {
                found.addAll(of(input));
            }
            known.put(relation, found);
        }
        return found;
    }

    /** The columns that a scalar reads, itself or in its subqueries. */
    Set<Symbol> of(Scalar scalar) {
        Set<Symbol> found = Scalars.symbols(scalar);
        Scalars.contains(scalar, part -> {
            if (part instanceof Scalar.Subquery subquery) {
                found.addAll(of(subquery.query()));
            }
            return false;
        });
        return found;
    }

    /** The columns of {@code outer} that {@code inner} reads. */
    Set<Symbol> between(Relation outer, Relation inner) {
        Set<Symbol> read = new LinkedHashSet<>(of(inner));
        if (!read.isEmpty()) {
            read.retainAll(new HashSet<>(outer.outputs()));
        }
        return read;
    }
}
