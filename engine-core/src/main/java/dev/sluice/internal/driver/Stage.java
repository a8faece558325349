package dev.sluice.internal.driver;

import dev.sluice.memory.MemoryPool;
import dev.sluice.operator.OperatorFactory;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One position in a pipeline: the operator that each of its drivers has there. Thread-safe. */
public final class Stage {
    private final NodeScope node;
    private final DriverFactory pipeline;
    private final String name;
    private final OperatorFactory factory;

    // Guarded by this.
    private final List<Running> running = new ArrayList<>(0);
    private @Nullable Tally retired;
    private int driversMade;
    private int driversClosed;

    private record Running(NodeInstance instance, Tally tally) {}

    Stage(NodeScope node, DriverFactory pipeline, String name, OperatorFactory factory) {
        this.node = node;
        this.pipeline = pipeline;
        this.name = name;
        this.factory = factory;
    }

    public String name() {
        return name;
    }

    /** One for each driver of a generation that runs, and one for all those that have ended. */
    public synchronized List<Tally> tallies() {
        List<Tally> all = new ArrayList<>();
        running.forEach(each -> all.add(each.tally));
        if (retired != null) {
            all.add(retired);
        }
        return all;
    }

    /** How many drivers have had this operator, in all generations. */
    public synchronized int driversMade() {
        return driversMade;
    }

    @Override
    public String toString() {
        return name + " of " + node;
    }

    NodeScope node() {
        return node;
    }

    OperatorFactory factory() {
        return factory;
    }

    int drivers() {
        return pipeline.driverCount();
    }

    synchronized Tally opened(NodeInstance instance, MemoryPool memory) {
        instance.retain(node.isOutput(pipeline));
        Tally tally = new Tally(memory);
        running.add(new Running(instance, tally));
        driversMade++;
        return tally;
    }

    synchronized boolean hasRunAndClosed() {
        return driversMade > 0 && driversClosed == driversMade;
    }

    void closed(NodeInstance instance) {
        synchronized (this) {
            driversClosed++;
        }
        instance.release(node.isOutput(pipeline));
    }

    /** Keeps only the sum of an ended generation's figures, so that a stage does not grow with the number of groups. */
    synchronized void retire(NodeInstance instance) {
        List<Tally> ended = new ArrayList<>();
        running.removeIf(each -> each.instance == instance && ended.add(each.tally));
        if (!ended.isEmpty()) {
            retired = Tally.sum(retired, ended);
        }
    }
}
