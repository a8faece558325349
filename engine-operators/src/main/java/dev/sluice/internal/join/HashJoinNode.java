package dev.sluice.internal.join;

import dev.sluice.connector.ColumnFilter;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.internal.join.match.JoinColumns;
import dev.sluice.internal.operator.BuiltInNode;
import dev.sluice.internal.operator.RuntimeFilter;
import dev.sluice.internal.task.Ancestry;
import dev.sluice.internal.tuning.FastPath;
import dev.sluice.operator.Blocked;
import dev.sluice.operator.OperatorContext;
import dev.sluice.operator.Shared;
import dev.sluice.operator.TaskContext;
import dev.sluice.plan.Pipeline;
import dev.sluice.plan.PipelineBuilder;
import dev.sluice.plan.PlanNode;
import dev.sluice.type.RowType;
import java.util.BitSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A join that holds its build side, in memory while that fits. That side ends in {@link HashBuild}, which makes a table of it; the probe
 * side's pipeline goes on through {@link HashProbe}. The two meet at a {@link JoinBridge}.
 *
 * <p>Without keys the table leads every probe row to all build rows, which makes this a nested-loop join.
 */
public final class HashJoinNode implements BuiltInNode {
    private final BoundJoin join;

    private HashJoinNode(BoundJoin join) {
        this.join = join;
    }

    public static PlanNode of(PlanNode probe, PlanNode build, JoinSpec spec) {
        return new HashJoinNode(BoundJoin.of(probe, build, spec));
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
        return algorithm() + "Join[" + join.description() + "]";
    }

    @Override
    public PlanNode prune(Set<String> needed) {
        return new HashJoinNode(join.prune(needed));
    }

    @Override
    public PlanNode accept(RuntimeFilter filter) {
        return new HashJoinNode(join.accept(filter));
    }

    @Override
    public Pipeline addTo(PipelineBuilder builder) {
        JoinColumns columns = join.columns(builder.task());
        Pipeline buildSide = builder.compile(join.build());
        int builders = buildSide.driverCount();
        BitSet scannedKeys = new BitSet();
        Shared<JoinBridge> bridge =
                builder.share(buildSide, node -> new JoinBridge(node.task(), columns, builders, scannedKeys));
        boolean spills = !ProbeOrder.matters(((Ancestry) builder).pathToRoot());
        buildSide.end(
                algorithm() + "Build", context -> new HashBuild(context, columns, context.shared(bridge), spills));

        Pipeline probeSide = builder.compile(filteredProbe(builder.task(), bridge, scannedKeys, buildSide.isGrouped()));
        boolean sharedByGroups = probeSide.isGrouped() && !buildSide.isGrouped();
        Shared<ProbeGroup> group = shareGroup(builder, columns, probeSide, sharedByGroups);
        return probeSide.add(
                algorithm() + "Probe",
                context -> new HashProbe(
                        context, columns, context.shared(bridge), context.shared(group), sharedByGroups, spills));
    }

    /** Whether its drivers wait for each other after they have given rows, and then give more in no order. */
    public boolean endsWithBuildRows() {
        return join.type().tracksBuildRows();
    }

    private String algorithm() {
        return join.keys().isEmpty() ? "NestedLoop" : "Hash";
    }

    private PlanNode filteredProbe(TaskContext task, Shared<JoinBridge> bridge, BitSet scannedKeys, boolean grouped) {
        PlanNode filtered = join.probe();
        if (!join.type().givesUnmatchedProbeRows() && FastPath.JOIN_FILTERS.isTaken(task)) {
            for (int key = 0; key < join.keys().size(); key++) {
                String column = join.keys().get(key).probe();
                filtered = BuiltInNode.push(
                        filtered, new RuntimeFilter(column, new BuildKeys(bridge, scannedKeys, key, grouped)));
            }
        }
        return filtered;
    }

    private Shared<ProbeGroup> shareGroup(
            PipelineBuilder builder, JoinColumns columns, Pipeline probeSide, boolean sharedByGroups) {
        if (sharedByGroups && join.type().tracksBuildRows()) {
            throw new SluiceException(
                    ErrorCode.INVALID_PLAN,
                    "a " + join.type() + " join gives build rows once all probing is done, so split groups cannot share"
                            + " its build side. Group both sides, or neither.");
        }
        int probes = probeSide.driverCount();
        return builder.share(probeSide, node -> new ProbeGroup(node.task(), columns, probes));
    }

    /** The filters of one key. Waiting for them cannot deadlock: a build side never depends on its own probe side. */
    private record BuildKeys(Shared<JoinBridge> bridge, BitSet scannedKeys, int key, boolean isGrouped)
            implements RuntimeFilter.Source {
        @Override
        public void noteScan() {
            scannedKeys.set(key);
        }

        @Override
        public @Nullable List<ColumnFilter> poll(OperatorContext scan, String column) {
            return scan.shared(bridge).filters(key, column);
        }

        @Override
        public @Nullable Blocked await(OperatorContext scan) {
            return scan.shared(bridge).await();
        }
    }
}
