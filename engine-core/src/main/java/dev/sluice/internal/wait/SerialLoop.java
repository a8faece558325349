package dev.sluice.internal.wait;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/**
 * Repeats a step on the host's executor, one at a time, until it has nothing to do; a wake-up starts it again. Every
 * wake-up is followed by a step, and each step sees what the last one wrote. Thread-safe.
 *
 * <p>A few steps make a turn, after which the executor's other jobs go first. An executor that runs jobs on the spot does
 * not deepen the stack.
 */
public final class SerialLoop {
    private static final int STEPS_PER_TURN = 16;

    private final BooleanSupplier step;
    private final Consumer<Throwable> onRejection;

    /** Not yet answered by a step. Whoever raises it from zero owns the loop. */
    private final AtomicLong wakeUps = new AtomicLong();

    private volatile Executor executor;

    /**
     * {@code step} returns whether it has more to do, and never throws. If the executor refuses a turn, {@code onRejection}
     * is told, and from then on steps run on the threads that wake the loop, so that it can still say why it ends.
     */
    public SerialLoop(Executor executor, BooleanSupplier step, Consumer<Throwable> onRejection) {
        this.executor = executor;
        this.step = step;
        this.onRejection = onRejection;
    }

    public void wake() {
        if (wakeUps.getAndIncrement() == 0) {
            submitTurn();
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The step finds out what happened.
    public void wakeAfter(CompletableFuture<?> future) {
        future.whenComplete((value, failure) -> wake());
    }

    private void submitTurn() {
        Turn turn;
        do {
            turn = new Turn();
            try {
                executor.execute(turn);
            } catch (RuntimeException | Error e) {
                executor = Runnable::run;
                onRejection.accept(e);
                turn.leftToSubmitter = true;
            }
            turn.submitted = true;
        } while (turn.leftToSubmitter);
    }

    /** Returns whether the loop is still owned, and so needs another turn. */
    private boolean runSteps() {
        for (int steps = 0; steps < STEPS_PER_TURN; steps++) {
            long answered = wakeUps.get();
            if (!step.getAsBoolean() && wakeUps.addAndGet(-answered) == 0) {
                return false;
            }
        }
        return true;
    }

    private final class Turn implements Runnable {
        private final Thread submitter = Thread.currentThread();

        // Used by the submitter alone.
        private boolean submitted;
        private boolean leftToSubmitter;

        @Override
        public void run() {
            if (!runSteps()) {
                return;
            }
            if (Thread.currentThread() == submitter && !submitted) {
                leftToSubmitter = true;
            } else {
                submitTurn();
            }
        }
    }
}
