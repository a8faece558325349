package dev.sluice.sql.internal.translate;

import dev.sluice.error.SluiceException;
import dev.sluice.sql.internal.algebra.Symbol;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.stream.IntStream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.CorrelationId;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.type.RelDataTypeField;
import org.apache.calcite.rex.RexCorrelVariable;
import org.apache.calcite.rex.RexInputRef;
import org.jspecify.annotations.Nullable;

/**
 * The row that an expression reads, inside the rows of the queries around it. Calcite does not always say which row a
 * correlation variable stands for, nor keep the variable's type in step with that row, so both are checked here.
 *
 * @param sources the nodes whose fields, one after the other, are the row
 * @param variables the correlation variables that the plan says stand for this row
 */
record Scope(
        List<RelNode> sources,
        List<Symbol> columns,
        Set<CorrelationId> variables,
        @Nullable Scope outer) {
    private static final int NONE = -1;

    /** The column that a field of a correlation variable means. */
    Symbol resolve(RexCorrelVariable variable, int field) {
        List<RelDataTypeField> expected = variable.getType().getFieldList();
        for (Scope scope = this; scope != null; scope = scope.outer) {
            if (scope.variables.contains(variable.id)) {
                return scope.declared(expected, field);
            }
        }
        List<Symbol> candidates = new ArrayList<>();
        for (Scope scope = outer; scope != null; scope = scope.outer) {
            int index = scope.find(expected, field);
            if (index != NONE) {
                candidates.add(scope.columns.get(index));
            }
        }
        if (candidates.size() != 1) {
            throw unclear();
        }
        return candidates.get(0);
    }

    /** A rule may have renamed the fields or added some, and the variable of a LATERAL has those of the whole FROM. */
    private Symbol declared(List<RelDataTypeField> expected, int field) {
        int index = find(expected, field);
        if (index != NONE) {
            return columns.get(index);
        }
        List<RelDataTypeField> fields = fields();
        if (agree(fields, expected, Scope::haveOneType)
                || (field < fields.size() && areAlike(fields.get(field), expected.get(field)))) {
            return columns.get(field);
        }
        throw unclear();
    }

    private int find(List<RelDataTypeField> expected, int field) {
        if (sources.size() > 1) {
            return agree(fields(), expected, Scope::areAlike) ? field : NONE;
        }
        int exact = trace(
                sources.get(0),
                expected,
                field,
                (one, other) -> one.getName().equals(other.getName()) && haveOneType(one, other));
        return exact == NONE ? trace(sources.get(0), expected, field, Scope::areAlike) : exact;
    }

    /** Where a node gives a field of a row at or below it. Above a GROUP BY, a variable may still have the FROM's fields. */
    private static int trace(
            RelNode source,
            List<RelDataTypeField> expected,
            int field,
            BiPredicate<RelDataTypeField, RelDataTypeField> test) {
        RelNode node = source.stripped();
        boolean passesFields = node instanceof Filter || node instanceof Project || node instanceof Aggregate;
        int passed = passesFields ? trace(node.getInput(0), expected, field, test) : NONE;
        if (passed != NONE && node instanceof Project project) {
            passed = project.getProjects()
                    .indexOf(RexInputRef.of(passed, project.getInput().getRowType()));
        } else if (node instanceof Aggregate aggregate) {
            passed = aggregate.getGroupSet().asList().indexOf(passed);
        }
        if (!agree(node.getRowType().getFieldList(), expected, test)) {
            return passed;
        }
        if (passed != NONE && passed != field) {
            throw unclear();
        }
        return field;
    }

    private List<RelDataTypeField> fields() {
        return sources.stream()
                .flatMap(source -> source.getRowType().getFieldList().stream())
                .toList();
    }

    private static boolean agree(
            List<RelDataTypeField> some,
            List<RelDataTypeField> others,
            BiPredicate<RelDataTypeField, RelDataTypeField> test) {
        return some.size() == others.size()
                && IntStream.range(0, some.size()).allMatch(i -> test.test(some.get(i), others.get(i)));
    }

    private static boolean haveOneType(RelDataTypeField one, RelDataTypeField other) {
        return one.getType().getSqlTypeName() == other.getType().getSqlTypeName();
    }

    private static boolean areAlike(RelDataTypeField one, RelDataTypeField other) {
        return haveOneType(one, other)
                && (isNumbered(one.getName(), other.getName()) || isNumbered(other.getName(), one.getName()));
    }

    /** Whether a name is the stem, or the stem with the number that Calcite adds to a name that a join repeats. */
    private static boolean isNumbered(String name, String stem) {
        return name.regionMatches(true, 0, stem, 0, stem.length())
                && name.chars().skip(stem.length()).allMatch(Character::isDigit);
    }

    private static SluiceException unclear() {
        return Refusal.of("a correlated subquery whose outer row is unclear");
    }
}
