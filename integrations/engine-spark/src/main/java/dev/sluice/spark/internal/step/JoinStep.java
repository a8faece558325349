package dev.sluice.spark.internal.step;

import static scala.jdk.javaapi.CollectionConverters.asJava;

import dev.sluice.dsl.Join;
import dev.sluice.dsl.PlanBuilder;
import dev.sluice.spark.internal.expression.Attributes;
import dev.sluice.spark.internal.expression.SparkExpressions;
import dev.sluice.spark.internal.expression.Unsupported;
import dev.sluice.type.RowType;
import java.io.Serializable;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.ExistenceJoin;
import org.apache.spark.sql.catalyst.plans.FullOuter$;
import org.apache.spark.sql.catalyst.plans.InnerLike;
import org.apache.spark.sql.catalyst.plans.JoinType;
import org.apache.spark.sql.catalyst.plans.LeftAnti$;
import org.apache.spark.sql.catalyst.plans.LeftOuter$;
import org.apache.spark.sql.catalyst.plans.LeftSemi$;
import org.apache.spark.sql.catalyst.plans.RightOuter$;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.joins.BaseJoinExec;
import org.apache.spark.sql.execution.joins.BroadcastHashJoinExec;
import org.jspecify.annotations.Nullable;

/** One of Spark's joins on equal keys, as a hash join. It is to two inputs what a {@link Step} is to one. */
public final class JoinStep implements Serializable {
    private static final long serialVersionUID = 1;

    private final JoinType type;
    private final boolean buildsLeft;
    private final boolean nullAware;
    private final List<Expression> leftKeys;
    private final List<Expression> rightKeys;
    private final @Nullable Expression condition;
    private final String[] output;

    /** The join's expressions must hold no subquery. An existence join must build its right side. */
    public JoinStep(BaseJoinExec join, boolean buildsLeft) {
        this.type = join.joinType();
        this.buildsLeft = buildsLeft;
        this.nullAware = join instanceof BroadcastHashJoinExec broadcast && broadcast.isNullAwareAntiJoin();
        this.leftKeys = List.copyOf(asJava(join.leftKeys()));
        this.rightKeys = List.copyOf(asJava(join.rightKeys()));
        this.condition = join.condition().isDefined() ? join.condition().get() : null;
        this.output = Attributes.rowType(((SparkPlan) join).output()).names().toArray(String[]::new);
    }

    public PlanBuilder of(PlanBuilder leftInput, PlanBuilder rightInput) {
        RowType both = leftInput.outputType().and(rightInput.outputType());
        Keyed left = Keyed.by(leftKeys, "left key", leftInput);
        Keyed right = Keyed.by(rightKeys, "right key", rightInput);
        Keyed probe = buildsLeft ? right : left;
        Keyed build = buildsLeft ? left : right;
        Join join = nullAware
                ? to(build.plan()).onNullAware(probe.keys().get(0), build.keys().get(0))
                : to(build.plan()).on(probe.keys(), build.keys());
        if (condition != null) {
            join = join.where(SparkExpressions.of(condition, both));
        }
        return probe.plan().join(join).select(output);
    }

    private Join to(PlanBuilder build) {
        if (type instanceof InnerLike) {
            return Join.inner(build);
        }
        if (type instanceof LeftOuter$) {
            return buildsLeft ? Join.right(build) : Join.left(build);
        }
        if (type instanceof RightOuter$) {
            return buildsLeft ? Join.left(build) : Join.right(build);
        }
        if (type instanceof FullOuter$) {
            return Join.full(build);
        }
        if (type instanceof LeftSemi$) {
            return buildsLeft ? Join.rightSemi(build) : Join.semi(build);
        }
        if (type instanceof LeftAnti$) {
            return buildsLeft ? Join.rightAnti(build) : Join.anti(build);
        }
        if (type instanceof ExistenceJoin existence) {
            return Join.mark(build, Attributes.name(existence.exists()));
        }
        throw new Unsupported("a join of the type " + type + " is not supported");
    }
}
