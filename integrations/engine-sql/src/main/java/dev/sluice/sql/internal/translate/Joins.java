package dev.sluice.sql.internal.translate;

import dev.sluice.sql.internal.algebra.Relation;
import dev.sluice.sql.internal.algebra.Relations;
import dev.sluice.sql.internal.algebra.Scalar;
import dev.sluice.sql.internal.algebra.Scalars;
import dev.sluice.sql.internal.algebra.Symbol;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.core.Correlate;
import org.apache.calcite.rel.core.CorrelationId;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.jspecify.annotations.Nullable;

/** Translates joins, lateral ones among them. */
final class Joins {
    private Joins() {}

    static Rows join(Join join, @Nullable Scope outer, RelationTranslator query) {
        JoinRelType type = join.getJoinType();
        Relation.Join.Kind kind = kind(type);
        Refusal.when(!join.getSystemFieldList().isEmpty(), "a join with system fields");
        Set<CorrelationId> variables = join.getVariablesSet();

        Rows left = query.translate(join.getLeft(), outer);
        boolean lateral =
                !variables.isEmpty() && !Collections.disjoint(variables, RelOptUtil.getVariablesUsed(join.getRight()));
        Refusal.when(lateral && type.generatesNullsOnLeft(), "LATERAL in a RIGHT or FULL JOIN");
        Rows right = query.translate(
                join.getRight(),
                lateral ? new Scope(List.of(join.getLeft()), left.columns(), variables, outer) : outer);
        Scope both = new Scope(join.getInputs(), Relations.concat(left.columns(), right.columns()), variables, outer);
        List<Scalar> conditions =
                Scalars.conjuncts(new ScalarTranslator(both, query, null).condition(join.getCondition()));
        Relation joined = type == JoinRelType.RIGHT
                ? new Relation.Join(kind, right.relation(), left.relation(), conditions)
                : new Relation.Join(kind, left.relation(), right.relation(), conditions);
        return new Rows(joined, type.projectsRight() ? both.columns() : left.columns());
    }

    static Rows correlate(Correlate correlate, @Nullable Scope outer, RelationTranslator query) {
        JoinRelType type = correlate.getJoinType();
        Relation.Join.Kind kind = kind(type);
        Refusal.when(type.generatesNullsOnLeft(), "LATERAL in a RIGHT or FULL JOIN");
        Refusal.when(!correlate.getCondition().isAlwaysTrue(), "a Correlate with a condition");
        Rows left = query.translate(correlate.getLeft(), outer);
        Scope scope =
                new Scope(List.of(correlate.getLeft()), left.columns(), Set.of(correlate.getCorrelationId()), outer);
        Rows right = query.translate(correlate.getRight(), scope);
        Relation joined = kind == Relation.Join.Kind.INNER ? graft(right.relation(), left.relation()) : null;
        return new Rows(
                joined == null ? new Relation.Join(kind, left.relation(), right.relation(), List.of()) : joined,
                type.projectsRight() ? Relations.concat(left.columns(), right.columns()) : left.columns());
    }

    /** Steps that take a row at a time from one literal row, as an UNNEST does, can take the left's rows and need no join. */
    private static @Nullable Relation graft(Relation right, Relation left) {
        if (right instanceof Relation.Values values && values.rows().size() == 1) {
            Map<Symbol, Scalar> constants = new LinkedHashMap<>();
            for (Symbol output : values.outputs()) {
                constants.put(output, new Scalar.Literal(values.rows().get(0).get(constants.size()), output.type()));
            }
            return Relations.extend(left, constants);
        }
        if (right instanceof Relation.Extend || right instanceof Relation.Filter || right instanceof Relation.Unnest) {
            Relation input = graft(right.inputs().get(0), left);
            return input == null ? null : right.with(List.of(input), scalar -> scalar);
        }
        return null;
    }

    private static Relation.Join.Kind kind(JoinRelType type) {
        return switch (type) {
            case INNER -> Relation.Join.Kind.INNER;
            case LEFT, RIGHT -> Relation.Join.Kind.LEFT;
            case FULL -> Relation.Join.Kind.FULL;
            case SEMI -> Relation.Join.Kind.SEMI;
            case ANTI -> Relation.Join.Kind.ANTI;
            default -> throw Refusal.of(type.name().replace('_', ' ') + " JOIN");
        };
    }
}
