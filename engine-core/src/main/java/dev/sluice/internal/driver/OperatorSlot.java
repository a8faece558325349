package dev.sluice.internal.driver;

import static dev.sluice.error.ErrorCode.OPERATOR_FAILED;
import static dev.sluice.error.ErrorCode.PROTOCOL_VIOLATION;
import static dev.sluice.error.ErrorCode.SOURCE_FAILED;

import dev.sluice.batch.Batch;
import dev.sluice.error.SluiceException;
import dev.sluice.internal.check.Failures;
import dev.sluice.internal.memory.Pool;
import dev.sluice.operator.Blocked;
import dev.sluice.operator.BlockingReason;
import dev.sluice.operator.Operator;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;

/**
 * One operator's place in its driver. Every call to the operator passes through here, where its rows are counted, what it
 * throws gets a name and what it reserved but did not use is given back. The driver's thread.
 */
final class OperatorSlot {
    private final SlotContext context;
    private final Tally tally;
    private final Reservation reservation;

    private @Nullable Operator operator;
    private @Nullable Blocked blocked;
    private long blockedSince;
    private boolean inputEnded;
    private long bytesBeforeSpill;

    /** The operator between its initialize and its close, for other threads. */
    private volatile @Nullable Operator live;

    /** What a spill failed to lower. It is not tried again until rows come or go, or the arbitrator would spin. */
    private volatile long stubbornBytes;

    OperatorSlot(SlotContext context) {
        this.context = context;
        this.tally = context.tally();
        this.reservation = context.reservation();
    }

    Stage stage() {
        return context.stage();
    }

    int driverIndex() {
        return context.driverIndex();
    }

    Pool memory() {
        return context.memory();
    }

    Tally tally() {
        return tally;
    }

    Reservation reservation() {
        return reservation;
    }

    void create() {
        try {
            operator = Objects.requireNonNull(stage().factory().create(context), "the factory returned null");
        } catch (Throwable e) {
            throw failure("create", e);
        }
    }

    void initialize() {
        try {
            operator().initialize();
        } catch (Throwable e) {
            throw failure("initialize", e);
        }
        live = operator;
        reservation.afterCall();
    }

    boolean isBlocked(MemoryWait memoryWait) {
        try {
            blocked = operator().isBlocked();
        } catch (Throwable e) {
            throw failure("isBlocked", e);
        }
        reservation.afterCall();
        long wantedBytes = reservation.takeWantedBytes();
        if (blocked == null && wantedBytes > 0) {
            blockOnMemory(memoryWait.ask(this, wantedBytes));
        }
        return blocked != null;
    }

    void blockOnMemory(CompletableFuture<?> future) {
        blocked = Blocked.of(BlockingReason.MEMORY, future);
    }

    /** From any thread. Does not throw: a failure goes to the task. */
    long spillableBytes() {
        Operator open = live;
        try {
            long bytes = open == null ? 0 : open.spillableBytes();
            return bytes > stubbornBytes ? bytes : 0;
        } catch (Throwable e) {
            context.fail(failure("spillableBytes", e));
            return 0;
        }
    }

    /** Returns whether there is more to do. */
    boolean spill(boolean firstStep) {
        if (operator == null) {
            return false;
        }
        try {
            bytesBeforeSpill = firstStep ? operator.spillableBytes() : bytesBeforeSpill;
            if (operator.spill()) {
                return true;
            }
            long left = operator.spillableBytes();
            stubbornBytes = left >= bytesBeforeSpill ? left : 0;
        } catch (Throwable e) {
            throw failure("spill", e);
        }
        reservation.takeWantedBytes();
        reservation.drop();
        return false;
    }

    boolean needsInput() {
        try {
            return !inputEnded && operator().needsInput();
        } catch (Throwable e) {
            throw failure("needsInput", e);
        }
    }

    void addInput(Batch batch) {
        tally.inputBatches++;
        tally.inputRows += batch.rowCount();
        rowsMoved();
        try {
            operator().addInput(batch);
        } catch (Throwable e) {
            batch.close();
            throw failure("addInput", e);
        }
        reservation.afterCall();
    }

    void noMoreInput() {
        inputEnded = true;
        try {
            operator().noMoreInput();
        } catch (Throwable e) {
            throw failure("noMoreInput", e);
        }
        reservation.afterCall();
    }

    @Nullable
    Batch getOutput() {
        reservation.beforeOutput();
        Batch output;
        try {
            output = operator().getOutput();
        } catch (Throwable e) {
            throw failure("getOutput", e);
        }
        reservation.drop();
        if (output != null) {
            if (output.rowCount() == 0) {
                output.close();
                throw violation("getOutput", "the operator gave an empty batch. Return null for no rows");
            }
            tally.outputBatches++;
            tally.outputRows += output.rowCount();
            rowsMoved();
        }
        return output;
    }

    boolean isFinished() {
        try {
            return operator().isFinished();
        } catch (Throwable e) {
            throw failure("isFinished", e);
        }
    }

    /** Does not throw: a failure goes to the task, and the operators after this one are still closed. */
    void close() {
        live = null;
        try {
            if (operator != null) {
                operator.close();
            }
        } catch (Throwable e) {
            context.fail(failure("close", e));
        }
        operator = null;
        blocked = null;
        context.close();
    }

    boolean takeProgress() {
        return context.takeProgress();
    }

    /** The future behind the last {@link #isBlocked} that was true. */
    CompletableFuture<?> awaited() {
        return Objects.requireNonNull(blocked).future();
    }

    BlockingReason blockingReason() {
        return Objects.requireNonNull(blocked).reason();
    }

    void beginWait(long now) {
        blockedSince = now;
    }

    void endWait(long now) {
        tally.blockedNanos += now - blockedSince;
    }

    /** Throws if the awaited future failed. */
    void checkAwaited() {
        Blocked wait = Objects.requireNonNull(blocked);
        if (wait.future().isCompletedExceptionally()) {
            try {
                wait.future().join();
            } catch (CompletionException | CancellationException e) {
                boolean onTable = wait.reason() == BlockingReason.SOURCE || wait.reason() == BlockingReason.SPLIT;
                throw Failures.at(
                        "the future from " + place("isBlocked"), onTable ? SOURCE_FAILED : OPERATOR_FAILED, e);
            }
        }
    }

    SluiceException violation(String method, String problem) {
        return new SluiceException(PROTOCOL_VIOLATION, problem).in(place(method));
    }

    private SluiceException failure(String method, Throwable thrown) {
        return Failures.at(place(method), OPERATOR_FAILED, thrown);
    }

    private String place(String method) {
        return stage().name() + "." + method + " of " + stage().node();
    }

    private Operator operator() {
        return Objects.requireNonNull(operator);
    }

    private void rowsMoved() {
        if (stubbornBytes != 0) {
            stubbornBytes = 0;
        }
    }
}
