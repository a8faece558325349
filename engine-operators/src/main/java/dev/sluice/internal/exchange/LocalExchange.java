package dev.sluice.internal.exchange;

import dev.sluice.operator.Shared;
import dev.sluice.plan.Pipeline;
import dev.sluice.plan.PipelineBuilder;
import java.util.List;
import java.util.function.IntFunction;

/** Puts a local exchange into a plan node's pipelines while the node is compiled. */
public final class LocalExchange {
    private LocalExchange() {}

    /** A pipeline of one driver with all the rows of {@code input}, which is {@code input} itself if it has only one. */
    public static Pipeline gather(PipelineBuilder builder, Pipeline input) {
        return input.driverCount() == 1 ? input : connect(builder, List.of(input), 1, RoundRobinPartitioner::new);
    }

    /** Ends all the inputs, whose columns are the same, and deals their batches to as many drivers as the task allows. */
    public static Pipeline combine(PipelineBuilder builder, List<Pipeline> inputs) {
        return connect(builder, inputs, builder.maxDrivers(), RoundRobinPartitioner::new);
    }

    /** Ends {@code input}, and keeps the rows of each of its drivers apart and in order, for one reader. */
    public static Shared<? extends BlockStreams> separate(PipelineBuilder builder, Pipeline input) {
        int drivers = input.driverCount();
        Shared<DriverStreams> streams = builder.share(input, node -> new DriverStreams(node.task(), drivers));
        input.end(
                "ExchangeSink",
                context -> new ExchangeSink(
                        context, context.shared(streams).queue(context.driverIndex()), new RoundRobinPartitioner(0)));
        return streams;
    }

    /** Ends the inputs, each of whose drivers makes a partitioner from its index, and starts the consumers. */
    static Pipeline connect(
            PipelineBuilder builder, List<Pipeline> inputs, int consumers, IntFunction<Partitioner> partitioner) {
        int producers = inputs.stream().mapToInt(Pipeline::driverCount).sum();
        Shared<ExchangeQueues> queues = builder.share(
                inputs.get(0),
                node -> new ExchangeQueues(
                        node.task(), ExchangeBudget.of(node.task()).bytes(), producers, consumers));
        for (Pipeline input : inputs) {
            input.end(
                    "ExchangeSink",
                    context -> new ExchangeSink(
                            context, context.shared(queues), partitioner.apply(context.driverIndex())));
        }
        return builder.start(
                consumers, "ExchangeSource", context -> new ExchangeSource(context, context.shared(queues)));
    }
}
