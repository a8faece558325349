package dev.sluice.internal.exchange;

import static dev.sluice.error.ErrorCode.INVALID_ARGUMENT;

import dev.sluice.error.SluiceException;
import dev.sluice.internal.operator.BuiltInNode;
import dev.sluice.internal.operator.RuntimeFilter;
import dev.sluice.internal.operator.UnaryNode;
import dev.sluice.plan.Pipeline;
import dev.sluice.plan.PipelineBuilder;
import dev.sluice.plan.PlanNode;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Moves rows to other drivers of the same task. It starts a new pipeline even where both sides have one driver. */
public final class LocalExchangeNode extends UnaryNode {
    private enum Kind {
        GATHER,
        HASH,
        ROUND_ROBIN
    }

    private final Kind kind;
    private final List<String> keys;
    private final int[] channels;

    private LocalExchangeNode(PlanNode source, Kind kind, List<String> keys) {
        super(source, source.outputType());
        this.kind = kind;
        this.keys = List.copyOf(keys);
        this.channels = keys.stream().mapToInt(outputType()::indexOf).toArray();
    }

    /** All rows go to one driver. */
    public static PlanNode gather(PlanNode source) {
        return new LocalExchangeNode(source, Kind.GATHER, List.of());
    }

    /** Rows with equal keys go to the same driver. */
    public static PlanNode hash(PlanNode source, List<String> keys) {
        if (keys.isEmpty()) {
            throw new SluiceException(INVALID_ARGUMENT, "a hash exchange needs at least one key");
        }
        return new LocalExchangeNode(source, Kind.HASH, keys);
    }

    /** Batches go to the drivers in turn. */
    public static PlanNode roundRobin(PlanNode source) {
        return new LocalExchangeNode(source, Kind.ROUND_ROBIN, List.of());
    }

    public boolean isGather() {
        return kind == Kind.GATHER;
    }

    @Override
    public String label() {
        return switch (kind) {
            case GATHER -> "LocalExchange[gather]";
            case HASH -> "LocalExchange[hash on " + String.join(", ", keys) + "]";
            case ROUND_ROBIN -> "LocalExchange[round robin]";
        };
    }

    @Override
    public PlanNode prune(Set<String> needed) {
        Set<String> read = new HashSet<>(needed);
        read.addAll(keys);
        return new LocalExchangeNode(BuiltInNode.prune(source, read), kind, keys);
    }

    @Override
    public PlanNode accept(RuntimeFilter filter) {
        return new LocalExchangeNode(BuiltInNode.push(source, filter), kind, keys);
    }

    @Override
    public boolean canDrain() {
        return true;
    }

    @Override
    public Pipeline addTo(PipelineBuilder builder) {
        return LocalExchange.connect(
                builder,
                List.of(builder.compile(source)),
                kind == Kind.GATHER ? 1 : builder.maxDrivers(),
                producer -> kind == Kind.HASH
                        ? HashPartitioner.amongDrivers(channels)
                        : new RoundRobinPartitioner(producer));
    }
}
