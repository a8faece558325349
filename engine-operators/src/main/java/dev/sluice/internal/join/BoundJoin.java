package dev.sluice.internal.join;

import dev.sluice.internal.evaluate.ConstantFolder;
import dev.sluice.internal.evaluate.Term;
import dev.sluice.internal.expression.Syntax;
import dev.sluice.internal.expression.SyntaxText;
import dev.sluice.internal.join.match.JoinColumns;
import dev.sluice.internal.join.match.JoinKey;
import dev.sluice.internal.join.match.JoinType;
import dev.sluice.internal.operator.BuiltInNode;
import dev.sluice.internal.operator.RuntimeFilter;
import dev.sluice.internal.tree.Trees;
import dev.sluice.operator.TaskContext;
import dev.sluice.plan.PlanNode;
import dev.sluice.type.RowType;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A join whose names and types are checked, whatever algorithm will run it, and the rewrites that hold for all of them.
 *
 * <p>An output column comes from the probe side if the join gives that side's columns and it has one of the name. Any
 * other is the build side's, or the mark.
 *
 * @param description the type and the condition, for a node's label
 */
public record BoundJoin(
        JoinType type,
        PlanNode probe,
        PlanNode build,
        List<JoinKey> keys,
        @Nullable Term residual,
        RowType outputType,
        String description) {

    public static BoundJoin of(PlanNode probe, PlanNode build, JoinSpec spec) {
        KeyCasts casts = new KeyCasts(probe, build, spec.mark());
        List<JoinKey> keys = spec.keys().stream().map(casts::pair).toList();
        JoinNames names = new JoinNames(probe.outputType(), build.outputType(), spec);
        List<String> parts = new ArrayList<>();
        if (spec.type() != JoinType.INNER) {
            parts.add(spec.type().toString());
        }
        keys.forEach(key -> parts.add(key.toString()));
        Term residual = null;
        if (spec.residual() != null) {
            Syntax syntax = Trees.of(spec.residual());
            residual = names.bind(syntax);
            parts.add(SyntaxText.redacted(syntax));
        }
        String description = parts.isEmpty() ? "cross" : String.join(", ", parts);
        return new BoundJoin(
                spec.type(), casts.probe(), casts.build(), keys, residual, names.outputType(), description);
    }

    /** See {@link BuiltInNode#prune}. */
    public BoundJoin prune(Set<String> needed) {
        List<String> kept = outputType.names().stream().filter(needed::contains).toList();
        Set<String> fromProbe = new HashSet<>();
        Set<String> fromBuild = new HashSet<>();
        for (JoinKey key : keys) {
            fromProbe.add(key.probe());
            fromBuild.add(key.build());
        }
        Set<String> tested = new HashSet<>();
        if (residual != null) {
            residual.addColumnsTo(tested);
        }
        tested.forEach(column -> (probe.outputType().contains(column) ? fromProbe : fromBuild).add(column));
        for (String column : kept) {
            if (isFromProbe(column)) {
                fromProbe.add(column);
            } else if (type.givesBuildColumns()) {
                fromBuild.add(column);
            }
        }
        return new BoundJoin(
                type,
                BuiltInNode.prune(probe, fromProbe),
                BuiltInNode.prune(build, fromBuild),
                keys,
                residual,
                outputType.select(kept),
                description);
    }

    /**
     * See {@link BuiltInNode#accept}. Taking rows from one side turns their matches into rows without one, so a side is
     * filtered only if the join does not give the other side's unmatched rows.
     */
    public BoundJoin accept(RuntimeFilter filter) {
        boolean onProbe = isFromProbe(filter.column());
        if (filter.joinsLeft() == 0 || (onProbe ? type.givesUnmatchedBuildRows() : type.givesUnmatchedProbeRows())) {
            return this;
        }
        String otherColumn = equalColumnOfOtherSide(filter.column(), onProbe);
        RuntimeFilter other = otherColumn == null ? null : filter.renamed(otherColumn);
        return withSides(push(probe, onProbe ? filter : other), push(build, onProbe ? other : filter));
    }

    public BoundJoin withSides(PlanNode newProbe, PlanNode newBuild) {
        return new BoundJoin(type, newProbe, newBuild, keys, residual, outputType, description);
    }

    /** The columns and the residual as one task's operators use them. */
    public JoinColumns columns(TaskContext task) {
        Term folded = residual == null
                ? null
                : ConstantFolder.fold(List.of(residual), task).get(0);
        return new JoinColumns(type, probe.outputType(), build.outputType(), keys, folded, outputType);
    }

    private boolean isFromProbe(String column) {
        return type.givesProbeColumns() && probe.outputType().contains(column);
    }

    /**
     * A filter on a key holds for the other side's key too, but its bounds are of use only on the same type. One key is
     * enough: a copy for each would multiply through a chain of joins.
     */
    private @Nullable String equalColumnOfOtherSide(String column, boolean onProbe) {
        if (type.givesUnmatchedProbeRows() || type.givesUnmatchedBuildRows()) {
            return null;
        }
        for (JoinKey key : keys) {
            if (key.hasOneType() && column.equals(onProbe ? key.probe() : key.build())) {
                return onProbe ? key.build() : key.probe();
            }
        }
        return null;
    }

    private static PlanNode push(PlanNode side, @Nullable RuntimeFilter filter) {
        return filter == null ? side : BuiltInNode.push(side, filter.pastJoin());
    }
}
