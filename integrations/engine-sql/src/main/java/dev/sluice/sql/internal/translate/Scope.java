package dev.sluice.sql.internal.translate;

import dev.sluice.sql.internal.algebra.Symbol;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.calcite.rel.core.CorrelationId;
import org.apache.calcite.rel.type.RelDataTypeField;
import org.apache.calcite.rex.RexCorrelVariable;
import org.jspecify.annotations.Nullable;

/**
 * The row that an expression reads, inside the rows of the queries around it.
 *
 * @param fields as Calcite sees the columns
 * @param variables the correlation variables that the plan says stand for this row; Calcite leaves some out
 */
record Scope(
        List<RelDataTypeField> fields,
        List<Symbol> columns,
        Set<CorrelationId> variables,
        @Nullable Scope outer) {

    /** The column that a field of a correlation variable means. */
    Symbol resolve(RexCorrelVariable variable, int field) {
        List<RelDataTypeField> expected = variable.getType().getFieldList();
        Scope owner = declaring(variable.id);
        if (owner == null) {
            owner = onlyOuterWith(expected);
        }
        if (owner == null || !owner.startsLike(expected, field + 1)) {
            throw Refusal.of("a correlated subquery whose outer row is unclear");
        }
        return owner.columns.get(field);
    }

    private @Nullable Scope declaring(CorrelationId variable) {
        Scope scope = this;
        while (scope != null && !scope.variables.contains(variable)) {
            scope = scope.outer;
        }
        return scope;
    }

    private @Nullable Scope onlyOuterWith(List<RelDataTypeField> expected) {
        List<Scope> candidates = new ArrayList<>();
        for (Scope scope = outer; scope != null; scope = scope.outer) {
            if (scope.startsLike(expected, expected.size()) && scope.isNamedLike(expected)) {
                candidates.add(scope);
            }
        }
        return candidates.size() == 1 ? candidates.get(0) : null;
    }

    /** The variable of a LATERAL has the fields of the whole FROM clause, so only a prefix need agree. */
    private boolean startsLike(List<RelDataTypeField> expected, int count) {
        return count <= fields.size()
                && IntStream.range(0, count)
                        .allMatch(i -> fields.get(i).getType().getSqlTypeName()
                                == expected.get(i).getType().getSqlTypeName());
    }

    private boolean isNamedLike(List<RelDataTypeField> expected) {
        return fields.size() == expected.size()
                && IntStream.range(0, fields.size())
                        .allMatch(i -> stem(fields.get(i)).equalsIgnoreCase(stem(expected.get(i))));
    }

    /** Calcite numbers the names that a join repeats. */
    private static String stem(RelDataTypeField field) {
        return field.getName().replaceFirst("\\d+$", "");
    }
}
