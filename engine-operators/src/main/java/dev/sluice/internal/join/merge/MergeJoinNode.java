package dev.sluice.internal.join.merge;

import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.expression.SortKey;
import dev.sluice.internal.exchange.BlockStreams;
import dev.sluice.internal.exchange.LocalExchange;
import dev.sluice.internal.join.BoundJoin;
import dev.sluice.internal.join.JoinSpec;
import dev.sluice.internal.join.match.JoinColumns;
import dev.sluice.internal.join.match.JoinKey;
import dev.sluice.internal.merge.LocalMergeNode;
import dev.sluice.internal.operator.BuiltInNode;
import dev.sluice.internal.operator.RuntimeFilter;
import dev.sluice.operator.Shared;
import dev.sluice.plan.Pipeline;
import dev.sluice.plan.PipelineBuilder;
import dev.sluice.plan.PlanNode;
import dev.sluice.type.RowType;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * A join of two inputs that are sorted by their keys, ascending with nulls last. Each side is merged onto one driver. The
 * probe side's goes on through {@link MergeJoin}, which reads the build side's from a bounded queue.
 */
public final class MergeJoinNode implements BuiltInNode {
    private final BoundJoin join;

    private MergeJoinNode(BoundJoin join) {
        this.join = join;
    }

    public static PlanNode of(PlanNode probe, PlanNode build, JoinSpec spec) {
        if (spec.keys().isEmpty() || spec.isNullAware()) {
            throw new SluiceException(
                    ErrorCode.INVALID_ARGUMENT, "a merge join needs a key, and takes no null-aware one. Use join.");
        }
        if (!spec.type().givesProbeColumns()) {
            throw new SluiceException(
                    ErrorCode.INVALID_ARGUMENT,
                    "a merge join holds neither side, so it has no " + spec.type() + " form. Swap the sides.");
        }
        BoundJoin join = BoundJoin.of(probe, build, spec);
        return new MergeJoinNode(join.withSides(
                merged(join.probe(), join.keys().stream().map(JoinKey::probe)),
                merged(join.build(), join.keys().stream().map(JoinKey::build))));
    }

    @Override
    public RowType outputType() {
        return join.outputType();
    }

    @Override
    public List<PlanNode> sources() {
        return List.of(join.probe(), join.build());
    }

    @Override
    public String label() {
        return "MergeJoin[" + join.description() + "]";
    }

    @Override
    public PlanNode prune(Set<String> needed) {
        return new MergeJoinNode(join.prune(needed));
    }

    @Override
    public PlanNode accept(RuntimeFilter filter) {
        return new MergeJoinNode(join.accept(filter));
    }

    @Override
    public Pipeline addTo(PipelineBuilder builder) {
        JoinColumns columns = join.columns(builder.task());
        Pipeline buildSide = builder.compile(join.build());
        boolean buildIsGrouped = buildSide.isGrouped();
        Shared<? extends BlockStreams> buildRows = LocalExchange.separate(builder, buildSide);
        Pipeline probeSide = builder.compile(join.probe());
        if (probeSide.isGrouped() != buildIsGrouped) {
            throw new SluiceException(
                    ErrorCode.INVALID_PLAN,
                    "a merge join reads each side once, so split groups cannot share one. Group both sides, or neither.");
        }
        return probeSide.add("MergeJoin", context -> new MergeJoin(context, columns, context.shared(buildRows)));
    }

    private static PlanNode merged(PlanNode side, Stream<String> keys) {
        return LocalMergeNode.of(
                side,
                keys.distinct().map(key -> SortKey.ascending(key).nullsLast()).toList());
    }
}
