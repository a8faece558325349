package dev.sluice.internal.window;

import dev.sluice.expression.Expression;
import dev.sluice.expression.SortKey;
import dev.sluice.expression.WindowFunction;
import dev.sluice.internal.aggregate.FreshNames;
import dev.sluice.internal.project.FilterNode;
import dev.sluice.internal.project.ProjectNode;
import dev.sluice.plan.PlanNode;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The rows of each group whose number, by a ranking function, is at most a count. */
public final class TopNPerGroupNode {
    private TopNPerGroupNode() {}

    /** Without a ranking function, rows count by their row number, which is not in the output. */
    public static PlanNode of(
            PlanNode source, List<String> keys, List<SortKey> order, long count, @Nullable WindowFunction ranking) {
        String spare = new FreshNames(source.outputType(), List.of()).like("number");
        WindowFunction number = ranking != null ? ranking : WindowFunction.call("row_number").as(spare);
        PlanNode first = FilterNode.of(
                WindowNode.of(source, keys, order, List.of(number)), Expression.column(number.name()).le(count));
        return ranking != null
                ? first
                : ProjectNode.of(first, source.outputType().names().stream().map(Expression::column).toList());
    }
}
