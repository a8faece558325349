package dev.sluice.internal.testing;

import dev.sluice.batch.Batch;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.internal.spill.SpillSpace;
import dev.sluice.operator.Blocked;
import dev.sluice.operator.Operator;
import dev.sluice.operator.OperatorContext;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** Stands between a driver and an operator, and reports to its {@link ProtocolChecker}. */
final class CheckedOperator implements Operator {
    private static final int MAX_SPILL_STEPS = 1_000_000;

    private final String name;
    private final Operator operator;
    private final OperatorContext context;
    private final ProtocolChecker checker;
    private final AtomicBoolean inCall = new AtomicBoolean();
    private volatile boolean closed;
    private volatile boolean spilled;
    private volatile @Nullable RuntimeException closeFailure;
    private boolean initialized;
    private boolean askedForInput;
    private boolean inputEnded;
    private boolean finished;
    private boolean spilling;

    CheckedOperator(String name, Operator operator, OperatorContext context, ProtocolChecker checker) {
        this.name = name;
        this.operator = operator;
        this.context = context;
        this.checker = checker;
    }

    String name() {
        return name;
    }

    boolean isClosed() {
        return closed;
    }

    @Nullable
    RuntimeException closeFailure() {
        return closeFailure;
    }

    boolean spilled() {
        return spilled;
    }

    @Override
    public void initialize() {
        check(!initialized, "was initialized twice");
        initialized = true;
        try (Call ignored = enter("initialize")) {
            operator.initialize();
        }
    }

    @Override
    public @Nullable Blocked isBlocked() {
        spillIfForced();
        return askIfBlocked();
    }

    @Override
    public boolean needsInput() {
        try (Call ignored = enter("needsInput")) {
            askedForInput = operator.needsInput();
            return askedForInput;
        }
    }

    @Override
    public void addInput(Batch batch) {
        check(askedForInput, "got input that it did not ask for");
        check(!inputEnded, "got input after noMoreInput");
        check(batch.rowCount() > 0, "got an empty batch");
        askedForInput = false;
        boolean passedOn = false;
        try (Call ignored = enter("addInput")) {
            passedOn = true;
            operator.addInput(batch);
        } finally {
            if (!passedOn) {
                batch.close();
            }
        }
    }

    @Override
    public void noMoreInput() {
        check(!inputEnded, "got noMoreInput twice");
        inputEnded = true;
        try (Call ignored = enter("noMoreInput")) {
            operator.noMoreInput();
        }
    }

    @Override
    public @Nullable Batch getOutput() {
        // A driver would make this call too, and so no source would ever be closed between its opening and its first
        // read.
        if (checker.hasCancelled()) {
            context.reportProgress();
            return null;
        }
        // A driver asks again after a spill, which may have given the operator something to wait for.
        if (spillIfForced() && askIfBlocked() != null) {
            context.reportProgress();
            return null;
        }
        try (Call ignored = enter("getOutput")) {
            Batch output = operator.getOutput();
            if (output != null) {
                check(!finished, "gave output after it finished");
                check(output.rowCount() > 0, "gave an empty batch");
                check(output.rowCount() <= context.task().batchRows(), "gave more rows than a batch may have");
            }
            return output;
        }
    }

    @Override
    public boolean isFinished() {
        try (Call ignored = enter("isFinished")) {
            boolean now = operator.isFinished();
            check(now || !finished, "finished and then went on");
            finished = now;
            return now;
        }
    }

    @Override
    public long spillableBytes() {
        return operator.spillableBytes();
    }

    @Override
    public boolean spill() {
        try (Call ignored = enter("spill")) {
            long before = operator.spillableBytes();
            spilling = operator.spill();
            if (operator.spillableBytes() < before) {
                spilled = true;
            }
            return spilling;
        }
    }

    @Override
    public void close() {
        check(!closed, "was closed twice");
        check(!inCall.get(), "was closed during another call");
        closed = true;
        try {
            operator.close();
        } catch (RuntimeException e) {
            closeFailure = e;
            throw e;
        }
    }

    private @Nullable Blocked askIfBlocked() {
        try (Call ignored = enter("isBlocked")) {
            return operator.isBlocked();
        }
    }

    private boolean spillIfForced() {
        boolean forced = operator.spillableBytes() > 0 && maySpill() && checker.forcesSpill();
        boolean more = forced;
        for (int step = 0; more; step++) {
            if (step == MAX_SPILL_STEPS) {
                checker.report(name + " never answered false from spill()");
                throw new SluiceException(ErrorCode.PROTOCOL_VIOLATION, "the spill does not end");
            }
            more = spill();
        }
        return forced;
    }

    private boolean maySpill() {
        SpillSpace disk = context.task().attribute(SpillSpace.class);
        return disk != null && disk.isEnabled();
    }

    private interface Call extends AutoCloseable {
        @Override
        void close();
    }

    private Call enter(String method) {
        check(initialized, "was called before initialize");
        check(!closed, "was called after close");
        check(!spilling || method.equals("spill"), "was called in the middle of a spill");
        checker.beforeCall(name, method);
        check(inCall.compareAndSet(false, true), "was called from two threads at once");
        return () -> inCall.set(false);
    }

    private void check(boolean holds, String violation) {
        if (!holds) {
            checker.report(name + " " + violation);
        }
    }
}
