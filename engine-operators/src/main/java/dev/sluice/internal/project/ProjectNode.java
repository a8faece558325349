package dev.sluice.internal.project;

import dev.sluice.expression.Expression;
import dev.sluice.plan.PlanNode;
import java.util.List;

public final class ProjectNode {
    public static PlanNode of(PlanNode source, List<Expression> columns) {
        throw new UnsupportedOperationException();
    }
}
