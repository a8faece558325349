package dev.sluice.internal.set;

import static dev.sluice.error.ErrorCode.TYPE_MISMATCH;
import static dev.sluice.expression.Expression.column;
import static dev.sluice.expression.Expression.literal;

import dev.sluice.error.SluiceException;
import dev.sluice.expression.Aggregate;
import dev.sluice.expression.Expression;
import dev.sluice.internal.aggregate.AggregateNode;
import dev.sluice.internal.expand.RepeatNode;
import dev.sluice.internal.function.kernel.Coercions;
import dev.sluice.internal.project.FilterNode;
import dev.sluice.internal.project.ProjectNode;
import dev.sluice.plan.PlanNode;
import dev.sluice.type.RowType;
import dev.sluice.type.Type;
import java.util.ArrayList;
import java.util.List;

/**
 * Plans the set operations. Inputs are matched by position, numbers widen, and the first input names the columns.
 *
 * <p>Intersection and difference count each distinct row on either side, with one aggregation over a union. That treats
 * nulls as equal, as SQL asks, and leaves no hash table of their own to write.
 */
public final class SetOperations {
    private SetOperations() {}

    public static PlanNode unionAll(List<PlanNode> inputs) {
        RowType type = commonType(inputs);
        List<PlanNode> sources = new ArrayList<>();
        for (PlanNode input : inputs) {
            if (input instanceof UnionAllNode && input.outputType().equals(type)) {
                sources.addAll(input.sources());
            } else {
                sources.add(ProjectNode.of(input, conformed(input, type)));
            }
        }
        return new UnionAllNode(sources);
    }

    public static PlanNode intersect(PlanNode first, PlanNode second, boolean all) {
        Counts counts = new Counts(first, second);
        Expression fewer = Expression.call("case", counts.inFirst.lt(counts.inSecond), counts.inFirst, counts.inSecond);
        return all ? counts.repeated(fewer) : counts.where(fewer.gt(0));
    }

    public static PlanNode except(PlanNode first, PlanNode second, boolean all) {
        Counts counts = new Counts(first, second);
        return all ? counts.repeated(counts.inFirst.minus(counts.inSecond)) : counts.where(counts.inSecond.eq(0));
    }

    private static RowType commonType(List<PlanNode> inputs) {
        RowType first = inputs.get(0).outputType();
        List<Type> types = new ArrayList<>(first.types());
        for (PlanNode input : inputs) {
            RowType other = input.outputType();
            if (other.size() != first.size()) {
                throw new SluiceException(
                        TYPE_MISMATCH,
                        "a set operation cannot combine " + first.size() + " columns with " + other.size());
            }
            for (int i = 0; i < types.size(); i++) {
                Type common = Coercions.common(types.get(i), other.type(i));
                if (common == null) {
                    throw new SluiceException(
                            TYPE_MISMATCH,
                            "a set operation cannot combine " + first.name(i) + " " + types.get(i) + " with "
                                    + other.name(i) + " " + other.type(i) + ". Cast one of them.");
                }
                types.set(i, common);
            }
        }
        return RowType.of(first.names(), types);
    }

    /** The columns of {@code input}, with the names and types of {@code type}. */
    private static List<Expression> conformed(PlanNode input, RowType type) {
        List<Expression> columns = new ArrayList<>();
        for (int i = 0; i < type.size(); i++) {
            Expression value = column(input.outputType().name(i));
            boolean widens = !input.outputType().type(i).equals(type.type(i));
            columns.add((widens ? value.cast(type.type(i)) : value).as(type.name(i)));
        }
        return columns;
    }

    /** Each distinct row of two inputs, with how often each has it. */
    private static final class Counts {
        final Expression inFirst;
        final Expression inSecond;
        private final RowType type;
        private final PlanNode counted;

        Counts(PlanNode first, PlanNode second) {
            type = commonType(List.of(first, second));
            inFirst = column(unusedName("in_first"));
            inSecond = column(unusedName("in_second"));
            counted = AggregateNode.complete(
                    new UnionAllNode(List.of(tagged(first, 1, 0), tagged(second, 0, 1))),
                    type.names(),
                    List.of(total(inFirst), total(inSecond)));
        }

        PlanNode where(Expression condition) {
            return ProjectNode.of(FilterNode.of(counted, condition), conformed(counted, type));
        }

        PlanNode repeated(Expression times) {
            List<Expression> columns = conformed(counted, type);
            columns.add(times.as(unusedName("times")));
            PlanNode rows = new RepeatNode(ProjectNode.of(counted, columns), unusedName("times"));
            return ProjectNode.of(rows, conformed(rows, type));
        }

        private PlanNode tagged(PlanNode input, int first, int second) {
            List<Expression> columns = conformed(input, type);
            columns.add(literal(first).as(inFirst.name()));
            columns.add(literal(second).as(inSecond.name()));
            return ProjectNode.of(input, columns);
        }

        private static Aggregate total(Expression tag) {
            return Aggregate.call("sum", tag).as(tag.name());
        }

        private String unusedName(String wanted) {
            return type.contains(wanted) ? unusedName(wanted + "_") : wanted;
        }
    }
}
