package dev.sluice.internal.driver;

import dev.sluice.error.SluiceException;
import dev.sluice.internal.memory.Pool;
import dev.sluice.internal.spill.SpillSpace;
import dev.sluice.operator.OperatorContext;
import dev.sluice.operator.Shared;
import dev.sluice.operator.TaskContext;
import dev.sluice.spill.SpillFile;
import dev.sluice.type.RowType;
import java.util.Objects;

/** Serves the calls from one operator to the engine; those the other way are its {@link OperatorSlot}'s. The driver's thread. */
final class SlotContext implements OperatorContext {
    private final Stage stage;
    private final NodeInstance node;
    private final TaskContext task;
    private final int driverIndex;
    private final Pool pool;
    private final Reservation reservation;
    private final Tally tally;
    private boolean progressed;

    SlotContext(Stage stage, NodeInstance node, TaskContext task, int driverIndex) {
        this.stage = stage;
        this.node = node;
        this.task = task;
        this.driverIndex = driverIndex;
        this.pool = node.memory().operatorChild(stage);
        this.reservation = new Reservation(pool);
        this.tally = stage.opened(node, pool);
    }

    @Override
    public TaskContext task() {
        return task;
    }

    @Override
    public Pool memory() {
        return pool;
    }

    @Override
    public int driverIndex() {
        return driverIndex;
    }

    @Override
    public int driverCount() {
        return stage.drivers();
    }

    @Override
    public <T> T shared(Shared<T> handle) {
        return node.resolve(handle);
    }

    @Override
    public boolean reserve(long bytes) {
        return reservation.reserve(bytes);
    }

    @Override
    public boolean tryReserve(long bytes) {
        return reservation.tryReserve(bytes);
    }

    @Override
    public SpillFile newSpillFile(RowType type) {
        return Objects.requireNonNull(task.attribute(SpillSpace.class)).newFile(type, pool, tally::addSpilled);
    }

    @Override
    public void reportProgress() {
        progressed = true;
    }

    @Override
    public void reportSplitRead() {
        tally.splitsRead++;
    }

    @Override
    public void count(String counter, long amount) {
        tally.count(counter, amount);
    }

    Stage stage() {
        return stage;
    }

    Tally tally() {
        return tally;
    }

    Reservation reservation() {
        return reservation;
    }

    /** Whether the operator reported progress since this was last asked. */
    boolean takeProgress() {
        boolean reported = progressed;
        progressed = false;
        return reported;
    }

    void fail(SluiceException error) {
        node.fail(error);
    }

    void close() {
        pool.close();
        stage.closed(node);
    }
}
