package dev.sluice.internal.driver;

import dev.sluice.memory.MemoryPool;
import dev.sluice.operator.OperatorFactory;
import java.util.ArrayList;
import java.util.List;

/** One position in a pipeline: the operator that each of its drivers has there. Fixed once the drivers are created. */
public final class Stage {
    private final NodeScope node;
    private final DriverFactory pipeline;
    private final String name;
    private final OperatorFactory factory;
    private final List<Tally> tallies = new ArrayList<>(1);

    Stage(NodeScope node, DriverFactory pipeline, String name, OperatorFactory factory) {
        this.node = node;
        this.pipeline = pipeline;
        this.name = name;
        this.factory = factory;
    }

    public String name() {
        return name;
    }

    /** One for each driver. */
    public List<Tally> tallies() {
        return tallies;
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

    Tally opened(MemoryPool memory) {
        node.operatorOpened(pipeline);
        Tally tally = new Tally(memory);
        tallies.add(tally);
        return tally;
    }

    void closed() {
        node.operatorClosed(pipeline);
    }
}
