package dev.sluice.sql.internal.translate;

import dev.sluice.sql.internal.algebra.Relation;
import dev.sluice.sql.internal.algebra.Relations;
import dev.sluice.sql.internal.algebra.Scalar;
import dev.sluice.sql.internal.algebra.Symbol;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;

/** Gives values a column each, by adding those that a relation lacks. One thread. */
final class Columns {
    private final Set<Symbol> present;
    private final RelationTranslator query;
    private final Map<Symbol, Scalar> added = new LinkedHashMap<>();

    Columns(Collection<Symbol> present, RelationTranslator query) {
        this.present = new HashSet<>(present);
        this.query = query;
    }

    /** A column of an enclosing query is copied, since an outer join or a grouping set may yet make it null. */
    Symbol of(Scalar value, String name) {
        return value instanceof Scalar.Reference reference && present.contains(reference.symbol())
                ? reference.symbol()
                : add(value, name);
    }

    Symbol add(Scalar value, String name) {
        Symbol symbol = query.symbol(name, value instanceof Scalar.Call call ? call.function() : "value", value.type());
        added.put(symbol, value);
        return symbol;
    }

    Relation addTo(Relation relation) {
        return Relations.extend(relation, added);
    }
}
