package dev.sluice.internal.testing;

import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.internal.task.TaskHooks;
import dev.sluice.operator.Operator;
import dev.sluice.operator.OperatorContext;
import dev.sluice.operator.OperatorFactory;
import dev.sluice.task.Task;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.SplittableRandom;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Watches every operator of one task, as its {@link TaskHooks} attribute, and records each breach of the protocol by
 * either side. It injects the fault of a {@link Trap}, and subclasses inject others. Thread-safe.
 */
public class ProtocolChecker implements TaskHooks {
    private final int serialDrivers;
    private final boolean refusesReservations;
    private final ForcedSpills spills;
    private final AtomicLong chances = new AtomicLong();
    private final Queue<CheckedOperator> operators = new ConcurrentLinkedQueue<>();
    private final Queue<String> violations = new ConcurrentLinkedQueue<>();
    private volatile @Nullable Armed armed;

    private record Armed(Trap trap, Task task) {}

    public ProtocolChecker() {
        this(1, false);
    }

    /** With {@code refusesReservations}, some reservations are refused at first, as they are when memory is short. */
    public ProtocolChecker(int serialDrivers, boolean refusesReservations) {
        this(serialDrivers, refusesReservations, ForcedSpills.NEVER);
    }

    public ProtocolChecker(int serialDrivers, boolean refusesReservations, ForcedSpills spills) {
        this.serialDrivers = serialDrivers;
        this.spills = spills;
        this.refusesReservations = refusesReservations;
    }

    @Override
    public int serialDrivers() {
        return serialDrivers;
    }

    @Override
    public Operator createOperator(String name, OperatorFactory factory, OperatorContext context) {
        Operator operator = factory.create(reluctant(context));
        CheckedOperator checked = new CheckedOperator(name, operator, context, this);
        operators.add(checked);
        return checked;
    }

    @Override
    public void beforeAllocation() {
        if (springs(Fault.ALLOCATION)) {
            throw new SluiceException(ErrorCode.MEMORY_LIMIT, "injected");
        }
    }

    /** Sets a trap in the task that this watches, before it starts. */
    public void arm(Trap trap, Task task) {
        armed = new Armed(trap, task);
    }

    /** What went wrong, once the task has completed. */
    public List<String> violations() {
        List<String> all = new ArrayList<>(violations);
        operators.stream()
                .filter(operator -> !operator.isClosed())
                .forEach(operator -> all.add(operator.name() + " was never closed"));
        return all;
    }

    /** Whether a spill has lowered what some operator holds. */
    public boolean spilled() {
        return operators.stream().anyMatch(CheckedOperator::spilled);
    }

    /** A task that has already ended keeps its outcome, and so would hide this. */
    void assertClosedQuietly() {
        for (CheckedOperator operator : operators) {
            RuntimeException failure = operator.closeFailure();
            if (failure != null) {
                throw new AssertionError("closing " + operator.name() + " threw " + failure, failure);
            }
        }
    }

    /** Runs on the driver's thread before each operator call but {@code close}. */
    protected void beforeCall(String operator, String method) {
        Armed set = armed;
        if (set != null && springs(Fault.CANCEL)) {
            set.task.cancel();
        }
    }

    /** Asked before each {@code isBlocked} and {@code getOutput} of an operator that has something to spill. */
    protected boolean forcesSpill() {
        return spills.takes(chances.incrementAndGet()) || springs(Fault.SPILL);
    }

    /** Whether the trap has cancelled this task. */
    boolean hasCancelled() {
        Armed set = armed;
        return set != null && set.trap.fault() == Fault.CANCEL && set.task.equals(set.trap.victim());
    }

    void report(String violation) {
        violations.add(violation);
    }

    private OperatorContext reluctant(OperatorContext context) {
        if (refusesReservations) {
            SplittableRandom random = new SplittableRandom(context.driverIndex());
            return new ReluctantContext(context, () -> random.nextInt(4) == 0);
        }
        Armed set = armed;
        return set != null && set.trap.fault() == Fault.REFUSAL
                ? new ReluctantContext(context, () -> springs(Fault.REFUSAL))
                : context;
    }

    private boolean springs(Fault opportunity) {
        Armed set = armed;
        return set != null && set.trap.springs(opportunity, set.task);
    }
}
