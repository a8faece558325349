package dev.sluice.internal.output;

import static dev.sluice.error.ErrorCode.INVALID_ARGUMENT;
import static dev.sluice.error.ErrorCode.INVALID_PLAN;

import dev.sluice.error.SluiceException;
import dev.sluice.internal.check.Arguments;
import dev.sluice.internal.exchange.ExchangeBudget;
import dev.sluice.internal.exchange.HashPartitioner;
import dev.sluice.internal.memory.Pool;
import dev.sluice.internal.operator.BuiltInNode;
import dev.sluice.internal.operator.UnaryNode;
import dev.sluice.operator.OperatorFactory;
import dev.sluice.operator.TaskContext;
import dev.sluice.plan.Pipeline;
import dev.sluice.plan.PipelineBuilder;
import dev.sluice.plan.PlanNode;
import dev.sluice.type.RowType;
import java.util.List;
import java.util.Set;

/** Sends all rows to other tasks, through the {@link OutputBuffer} that is an attribute of its own. It has no output. */
public final class PartitionedOutputNode extends UnaryNode {
    private final Distribution distribution;
    private final int destinations;
    private final List<String> keys;
    private final int[] channels;

    private PartitionedOutputNode(PlanNode source, Distribution distribution, int destinations, List<String> keys) {
        super(source, RowType.EMPTY);
        this.distribution = distribution;
        this.destinations = Arguments.upTo("destinations", destinations, OutputBuffer.MAX_DESTINATIONS);
        this.keys = List.copyOf(keys);
        this.channels = keys.stream().mapToInt(source.outputType()::indexOf).toArray();
    }

    public static PlanNode partitioned(PlanNode source, int destinations, List<String> keys) {
        if (keys.isEmpty() && destinations > 1) {
            throw new SluiceException(INVALID_ARGUMENT, "a partitioned output to several destinations needs a key");
        }
        return new PartitionedOutputNode(source, Distribution.PARTITIONED, destinations, keys);
    }

    public static PlanNode broadcast(PlanNode source, int destinations) {
        return new PartitionedOutputNode(source, Distribution.BROADCAST, destinations, List.of());
    }

    public static PlanNode arbitrary(PlanNode source, int destinations) {
        return new PartitionedOutputNode(source, Distribution.ARBITRARY, destinations, List.of());
    }

    @Override
    public String label() {
        String how = switch (distribution) {
            case PARTITIONED -> keys.isEmpty() ? "all" : "hash on " + String.join(", ", keys);
            case BROADCAST -> "broadcast";
            case ARBITRARY -> "arbitrary";
        };
        return "PartitionedOutput[" + how + " to " + destinations + "]";
    }

    /** Other tasks read every column of the source. */
    @Override
    public PlanNode prune(Set<String> needed) {
        PlanNode pruned =
                BuiltInNode.prune(source, Set.copyOf(source.outputType().names()));
        return new PartitionedOutputNode(pruned, distribution, destinations, keys);
    }

    @Override
    public Pipeline addTo(PipelineBuilder builder) {
        OutputBuffer buffer = builder.task().attribute(OutputBuffer.class);
        if (buffer == null) {
            throw new SluiceException(
                    INVALID_PLAN, "the task has no output buffer. Make it with OutputBuffers.newTask.");
        }
        Pipeline input = builder.compile(source);
        if (input.isGrouped()) {
            input.end("GroupOutput", writer(buffer, true));
            input = builder.startAfterGroups();
        }
        int producers = input.driverCount();
        builder.<AutoCloseable>share(input, node -> {
            TaskContext task = node.task();
            long budget = ExchangeBudget.of(task).bytes();
            buffer.open(distribution, destinations, producers, budget, Pool.of(node.memory()), task.batchRows());
            return buffer::stop;
        });
        return input.add("PartitionedOutput", writer(buffer, false));
    }

    private OperatorFactory writer(OutputBuffer buffer, boolean ofGroup) {
        int lanes = distribution == Distribution.PARTITIONED ? destinations : 1;
        return context -> new PartitionedOutput(context, buffer, HashPartitioner.amongTasks(channels), lanes, ofGroup);
    }
}
