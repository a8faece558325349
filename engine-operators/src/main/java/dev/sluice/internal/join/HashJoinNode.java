package dev.sluice.internal.join;

import dev.sluice.connector.ColumnFilter;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.internal.operator.BuiltInNode;
import dev.sluice.internal.operator.RuntimeFilter;
import dev.sluice.operator.Blocked;
import dev.sluice.operator.OperatorContext;
import dev.sluice.operator.Shared;
import dev.sluice.plan.Pipeline;
import dev.sluice.plan.PipelineBuilder;
import dev.sluice.plan.PlanNode;
import dev.sluice.type.RowType;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * An inner join on equal keys. The build side ends in {@link HashBuild}, which makes a table of it; the probe side's
 * pipeline goes on through {@link HashProbe}. The two meet at a {@link JoinBridge}.
 *
 * <p>An output column comes from the probe side if that has one of its name, and otherwise from the build side.
 */
public final class HashJoinNode implements BuiltInNode {
    private final PlanNode probe;
    private final PlanNode build;
    private final List<JoinKey> keys;
    private final RowType outputType;

    private HashJoinNode(PlanNode probe, PlanNode build, List<JoinKey> keys, RowType outputType) {
        this.probe = probe;
        this.build = build;
        this.keys = keys;
        this.outputType = outputType;
    }

    /** Gives the probe's columns and then the build's, less the build keys that are named like their probe keys. */
    public static PlanNode inner(PlanNode probe, PlanNode build, List<String> probeKeys, List<String> buildKeys) {
        if (probeKeys.isEmpty() || probeKeys.size() != buildKeys.size()) {
            throw new SluiceException(
                    ErrorCode.INVALID_ARGUMENT,
                    "a join needs as many keys on one side as on the other, and at least one, not " + probeKeys
                            + " and " + buildKeys);
        }
        KeyCasts casts = new KeyCasts(probe, build);
        List<JoinKey> keys = new ArrayList<>();
        List<String> buildColumns = new ArrayList<>(build.outputType().names());
        for (int i = 0; i < probeKeys.size(); i++) {
            keys.add(casts.pair(probeKeys.get(i), buildKeys.get(i)));
            if (probeKeys.get(i).equals(buildKeys.get(i))) {
                buildColumns.remove(buildKeys.get(i));
            }
        }
        RowType outputType = probe.outputType().and(build.outputType().select(buildColumns));
        return new HashJoinNode(casts.probe(), casts.build(), List.copyOf(keys), outputType);
    }

    @Override
    public RowType outputType() {
        return outputType;
    }

    @Override
    public List<PlanNode> sources() {
        return List.of(probe, build);
    }

    @Override
    public String label() {
        return keys.stream()
                .map(key -> key.probe() + " = " + key.build())
                .collect(Collectors.joining(", ", "HashJoin[", "]"));
    }

    @Override
    public PlanNode prune(Set<String> needed) {
        List<String> kept = outputType.names().stream().filter(needed::contains).toList();
        Set<String> fromProbe = new HashSet<>();
        Set<String> fromBuild = new HashSet<>();
        for (JoinKey key : keys) {
            fromProbe.add(key.probe());
            fromBuild.add(key.build());
        }
        for (String column : kept) {
            (probe.outputType().contains(column) ? fromProbe : fromBuild).add(column);
        }
        return new HashJoinNode(
                BuiltInNode.prune(probe, fromProbe),
                BuiltInNode.prune(build, fromBuild),
                keys,
                outputType.select(kept));
    }

    /** A filter on a key holds for the other side's key too, but its bounds are of use only on the same type. */
    @Override
    public PlanNode accept(RuntimeFilter filter) {
        boolean onProbe = probe.outputType().contains(filter.column());
        PlanNode filteredProbe = onProbe ? BuiltInNode.push(probe, filter) : probe;
        PlanNode filteredBuild = onProbe ? build : BuiltInNode.push(build, filter);
        for (JoinKey key : keys) {
            if (key.hasOneType() && filter.column().equals(onProbe ? key.probe() : key.build())) {
                if (onProbe) {
                    filteredBuild = BuiltInNode.push(filteredBuild, filter.renamed(key.build()));
                } else {
                    filteredProbe = BuiltInNode.push(filteredProbe, filter.renamed(key.probe()));
                }
                // Once is enough: a copy for each key would multiply through a chain of joins.
                break;
            }
        }
        return new HashJoinNode(filteredProbe, filteredBuild, keys, outputType);
    }

    @Override
    public Pipeline addTo(PipelineBuilder builder) {
        JoinColumns columns = new JoinColumns(probe.outputType(), build.outputType(), keys, outputType);
        Pipeline buildSide = builder.compile(build);
        int builders = buildSide.drivers();
        Shared<JoinBridge> bridge = builder.share(buildSide, node -> new JoinBridge(node.task(), columns, builders));
        buildSide.end("HashBuild", context -> new HashBuild(context, columns, bridge));

        PlanNode filtered = probe;
        for (int key = 0; key < keys.size(); key++) {
            BuildKeys buildKeys = new BuildKeys(bridge, key, buildSide.isGrouped());
            filtered = BuiltInNode.push(filtered, new RuntimeFilter(keys.get(key).probe(), buildKeys));
        }
        Pipeline probeSide = builder.compile(filtered);
        boolean sharedByGroups = probeSide.isGrouped() && !buildSide.isGrouped();
        return probeSide.add("HashProbe", context -> new HashProbe(context, columns, bridge, sharedByGroups));
    }

    /** The filters of one key. Waiting for them cannot deadlock: a build side never depends on its own probe side. */
    private record BuildKeys(Shared<JoinBridge> bridge, int key, boolean isGrouped) implements RuntimeFilter.Source {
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
