package dev.sluice.internal.testing;

import dev.sluice.internal.task.TaskHooks;
import dev.sluice.operator.Operator;
import dev.sluice.operator.OperatorContext;
import dev.sluice.operator.OperatorFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Watches every operator of one task, as its {@link TaskHooks} attribute, and records each breach of the protocol by
 * either side. Subclasses inject faults. Thread-safe.
 */
public class ProtocolChecker implements TaskHooks {
    private final int serialDrivers;
    private final boolean refusesReservations;
    private final ForcedSpills spills;
    private final AtomicLong chances = new AtomicLong();
    private final Queue<CheckedOperator> operators = new ConcurrentLinkedQueue<>();
    private final Queue<String> violations = new ConcurrentLinkedQueue<>();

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
        Operator operator = factory.create(refusesReservations ? new ReluctantContext(context) : context);
        CheckedOperator checked = new CheckedOperator(name, operator, context, this);
        operators.add(checked);
        return checked;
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

    /** Runs on the driver's thread before each operator call but {@code close}. */
    protected void beforeCall(String operator, String method) {}

    /** Asked before each {@code isBlocked} and {@code getOutput} of an operator that has something to spill. */
    protected boolean forcesSpill() {
        return spills.takes(chances.incrementAndGet());
    }

    void report(String violation) {
        violations.add(violation);
    }
}
