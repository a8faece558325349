package dev.sluice.internal.driver;

import dev.sluice.batch.Batch;
import dev.sluice.internal.scheduler.Job;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Moves batches along one driver's operators. Only whoever holds the driver calls it, but to request a stop or a yield.
 *
 * <p>A cursor starts at the sink. It moves toward the source while operators have no output and need input, and follows
 * each batch back toward the sink. So every operator downstream of the cursor has asked for input, which is the demand
 * gate. The cursor starts afresh in each slice; no stack is kept between them.
 */
final class DriverLoop {
    /** An operator that shares a queue can lose a race for a batch now and then, but not this often in a row. */
    private static final int MAX_IDLE_SWEEPS = 256;

    private final OperatorSlot[] operators;
    private final int sink;
    private final MemoryWait memoryWait;
    private volatile boolean stopRequested;
    private volatile boolean yieldRequested;

    private int initialized;
    private int firstOpen;
    private int cursor;
    private int idleSweeps;
    private long clock;
    private long sliceEnd;
    private @Nullable OperatorSlot waiting;
    private boolean spilling;

    DriverLoop(OperatorSlot[] operators, TaskMemory memory) {
        this.operators = operators;
        this.sink = operators.length - 1;
        this.memoryWait = new MemoryWait(memory);
    }

    List<OperatorSlot> operators() {
        return Arrays.asList(operators);
    }

    void requestStop() {
        stopRequested = true;
    }

    boolean isStopRequested() {
        return stopRequested;
    }

    void requestYield() {
        yieldRequested = true;
    }

    void clearYieldRequest() {
        if (yieldRequested) {
            yieldRequested = false;
        }
    }

    /** When the last timed call returned. */
    long clock() {
        return clock;
    }

    /** The operator that waits, after {@link StopReason#BLOCK}. */
    OperatorSlot waiter() {
        return Objects.requireNonNull(waiting);
    }

    StopReason run(long now) {
        clock = now;
        sliceEnd = now + Job.SLICE_NANOS;
        cursor = sink;
        idleSweeps = 0;
        if (waiting != null && !stopRequested) {
            OperatorSlot woken = waiting;
            waiting = null;
            woken.endWait(now);
            woken.checkAwaited();
        }
        CompletableFuture<?> room = stopRequested ? null : memoryWait.beforeSlice(operators[sink].memory());
        if (room != null) {
            operators[sink].blockOnMemory(room);
            return park(operators[sink]);
        }
        while (!stopRequested) {
            StopReason reason = initialized <= sink ? initializeNext() : step(operators[cursor]);
            if (reason != null) {
                return reason;
            }
        }
        return StopReason.TERMINATE;
    }

    /** Has an operator spill for one slice; returns whether it has more to do. */
    boolean spill(OperatorSlot operator) {
        clock = System.nanoTime();
        sliceEnd = clock + Job.SLICE_NANOS;
        do {
            spilling = operator.spill(!spilling);
            charge(operator);
        } while (spilling && !stopRequested && clock - sliceEnd < 0);
        return spilling;
    }

    void close() {
        memoryWait.withdraw();
        clock = System.nanoTime();
        if (waiting != null) {
            waiting.endWait(clock);
        }
        closeThrough(sink);
    }

    private @Nullable StopReason initializeNext() {
        OperatorSlot operator = operators[initialized++];
        operator.initialize();
        charge(operator);
        return advanced();
    }

    /** Gives the operator under the cursor its turn; returns null to go on. */
    private @Nullable StopReason step(OperatorSlot operator) {
        if (operator.isFinished()) {
            return finish();
        }
        if (operator.isBlocked(memoryWait)) {
            return block(operator);
        }
        Batch output = operator.getOutput();
        charge(operator);
        if (output != null) {
            return push(operator, output);
        }
        // The call that gave nothing may have found the end, or something to wait for.
        if (operator.isFinished()) {
            return finish();
        }
        if (operator.isBlocked(memoryWait)) {
            return block(operator);
        }
        if (operator.takeProgress()) {
            return advanced();
        }
        return cursor > 0 && operator.needsInput() ? feed(operator) : idle(operator);
    }

    private @Nullable StopReason push(OperatorSlot producer, Batch batch) {
        if (cursor == sink) {
            batch.close();
            throw producer.violation("getOutput", "the last operator of a pipeline gave output");
        }
        producer.takeProgress();
        OperatorSlot consumer = operators[cursor + 1];
        consumer.addInput(batch);
        charge(consumer);
        // Asked now, so that a limit frees what is upstream even if its last batch then waits for a slow reader.
        if (producer.isFinished()) {
            return finish();
        }
        cursor++;
        return advanced();
    }

    private @Nullable StopReason feed(OperatorSlot operator) {
        if (cursor > firstOpen) {
            cursor--;
            return null;
        }
        operator.noMoreInput();
        charge(operator);
        return advanced();
    }

    private @Nullable StopReason finish() {
        if (cursor == sink) {
            return StopReason.AT_END;
        }
        closeThrough(cursor++);
        return advanced();
    }

    private @Nullable StopReason block(OperatorSlot operator) {
        charge(operator);
        if (operator.awaited().isDone()) {
            memoryWait.withdraw();
            operator.checkAwaited();
            return advanced();
        }
        return park(operator);
    }

    private StopReason park(OperatorSlot operator) {
        memoryWait.beforeWait();
        operator.beginWait(clock);
        waiting = operator;
        return StopReason.BLOCK;
    }

    private @Nullable StopReason idle(OperatorSlot operator) {
        if (++idleSweeps == MAX_IDLE_SWEEPS) {
            throw operator.violation(
                    "getOutput",
                    "the operator neither blocks, takes input, gives output, finishes nor reports progress");
        }
        cursor = sink;
        return null;
    }

    /** The slice ends only here, after something happened; otherwise a long pipeline might never reach its source. */
    private @Nullable StopReason advanced() {
        idleSweeps = 0;
        return clock - sliceEnd >= 0 || yieldRequested ? StopReason.YIELD : null;
    }

    private void closeThrough(int last) {
        while (firstOpen <= last) {
            OperatorSlot operator = operators[firstOpen++];
            operator.close();
            charge(operator);
        }
    }

    /** One reading of the clock ends this call's time and begins the next one's. */
    private void charge(OperatorSlot operator) {
        long now = System.nanoTime();
        operator.tally().nanos += now - clock;
        clock = now;
    }
}
