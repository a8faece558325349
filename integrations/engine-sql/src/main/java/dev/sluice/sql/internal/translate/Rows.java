package dev.sluice.sql.internal.translate;

import dev.sluice.sql.internal.algebra.Ordering;
import dev.sluice.sql.internal.algebra.Relation;
import dev.sluice.sql.internal.algebra.Symbol;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.calcite.rel.RelCollation;
import org.apache.calcite.rel.RelFieldCollation;

/** A relation with the symbol of each field of the RelNode that it came from. Two fields may have one symbol. */
record Rows(Relation relation, List<Symbol> columns) {
    Rows with(Relation other) {
        return new Rows(other, columns);
    }

    List<Symbol> columns(Iterable<Integer> fields) {
        List<Symbol> chosen = new ArrayList<>();
        fields.forEach(field -> chosen.add(columns.get(field)));
        return chosen;
    }

    List<Ordering> order(RelCollation collation) {
        return withoutRepeats(collation.getFieldCollations().stream()
                .map(key -> ordering(columns.get(key.getFieldIndex()), key.direction, key.nullDirection))
                .toList());
    }

    /** Nulls are the largest values unless the key says otherwise. */
    static Ordering ordering(
            Symbol symbol, RelFieldCollation.Direction direction, RelFieldCollation.NullDirection nulls) {
        boolean descending = direction.isDescending();
        return new Ordering(
                symbol,
                descending,
                nulls == RelFieldCollation.NullDirection.UNSPECIFIED
                        ? descending
                        : nulls == RelFieldCollation.NullDirection.FIRST);
    }

    /** A key that comes again decides nothing. */
    static List<Ordering> withoutRepeats(List<Ordering> order) {
        Set<Symbol> seen = new HashSet<>();
        return order.stream().filter(key -> seen.add(key.symbol())).toList();
    }
}
