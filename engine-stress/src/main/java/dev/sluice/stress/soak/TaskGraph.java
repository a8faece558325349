package dev.sluice.stress.soak;

import dev.sluice.Engine;
import dev.sluice.dsl.PlanBuilder;
import dev.sluice.exchange.OutputBuffers;
import dev.sluice.exchange.RemoteSplit;
import dev.sluice.plan.PlanFragment;
import dev.sluice.plan.PlanNode;
import dev.sluice.stress.workload.Relation;
import dev.sluice.stress.workload.Row;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The tasks of a trial that feed others. Nothing cancels them when their readers end: each must end because its
 * destinations were released. Used by the trial's thread.
 */
final class TaskGraph implements AutoCloseable {
    private enum Spread {
        PARTITIONED,
        BROADCAST,
        ARBITRARY
    }

    private record Producer(String name, Subject subject, PlanNode plan, int drivers) {}

    private final Dice dice;
    private final Supplier<Subject> newSubject;
    private final OutputBuffers outputs = OutputBuffers.create();
    private final List<Producer> producers = new ArrayList<>();
    private int inputs;

    TaskGraph(Dice dice, Supplier<Subject> newSubject) {
        this.dice = dice;
        this.newSubject = newSubject;
    }

    /** A source for {@code reader}: the rows of one or two tasks, directly or through a stage of several. */
    Relation source(Subject reader, Function<Subject, Relation> grow) {
        Relation.Order order = dice.oneIn(3) ? dice.pick(Relation.Order.values()) : null;
        Spread spread = dice.pick(Spread.values());
        int width = 1 + dice.below(3);
        List<Producer> leaves = new ArrayList<>();
        List<Row> rows = new ArrayList<>();
        for (int left = dice.magnitude(1); left > 0; left--) {
            Subject leaf = newSubject.get();
            Relation relation =
                    order == null ? grow.apply(leaf) : grow.apply(leaf).orderBy(order);
            rows.addAll(relation.rows());
            leaves.add(add(leaf, output(relation.plan(), spread, width)));
        }
        return width == 1 ? read(reader, leaves, 0, rows, order) : relay(reader, leaves, spread, width, rows, order);
    }

    /** Readers go first, so that they often ask for a name that has no task yet. */
    void start(Engine engine) {
        for (int index = producers.size() - 1; index >= 0; index--) {
            Producer producer = producers.get(index);
            producer.subject
                    .create(options -> outputs.newTask(engine, producer.name, PlanFragment.of(producer.plan), options))
                    .start(producer.drivers);
        }
    }

    @Override
    public void close() {
        outputs.close();
    }

    /** A partitioned stage aggregates, which gives the right answer only if equal keys met in one task. */
    private Relation relay(
            Subject reader,
            List<Producer> leaves,
            Spread spread,
            int width,
            List<Row> rows,
            Relation.@Nullable Order order) {
        boolean sums = spread == Spread.PARTITIONED && order == null;
        List<Producer> stage = new ArrayList<>();
        List<Row> answer = new ArrayList<>();
        for (int destination = 0; destination < width; destination++) {
            Subject relay = newSubject.get();
            Relation received = read(relay, leaves, destination, rows, order);
            Relation sent = sums ? received.sumByKey() : received;
            stage.add(add(relay, sent.plan().partitionedOutput(1)));
            if (destination == 0 || spread == Spread.BROADCAST) {
                answer.addAll(sent.rows());
            }
        }
        return read(reader, stage, 0, answer, order);
    }

    private Relation read(
            Subject reader, List<Producer> from, int destination, List<Row> rows, Relation.@Nullable Order order) {
        inputs++;
        String input = "exchange " + inputs;
        from.forEach(producer ->
                reader.host(task -> task.addSplit(input, RemoteSplit.of(outputs, producer.name, destination))));
        reader.host(task -> task.noMoreSplits(input));
        return Relation.exchange(input, rows, order);
    }

    private Producer add(Subject subject, PlanBuilder plan) {
        Producer producer = new Producer("producer " + producers.size(), subject, plan.build(), dice.magnitude(2));
        producers.add(producer);
        return producer;
    }

    private static PlanBuilder output(PlanBuilder plan, Spread spread, int width) {
        return switch (spread) {
            case PARTITIONED -> plan.partitionedOutput(width, "key");
            case BROADCAST -> plan.broadcastOutput(width);
            case ARBITRARY -> plan.arbitraryOutput(width);
        };
    }
}
