package dev.sluice.sql.internal.algebra;

import java.util.List;

/**
 * A relation with the columns that a user asked for.
 *
 * @param columns may have a symbol more than once
 * @param names one for each column, all different
 * @param symbols made the relation's symbols, and makes any more
 */
public record Query(Relation relation, List<Symbol> columns, List<String> names, Symbols symbols) {
    public Query with(Relation other) {
        return new Query(other, columns, names, symbols);
    }
}
