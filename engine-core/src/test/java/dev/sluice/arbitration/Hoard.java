package dev.sluice.arbitration;

import dev.sluice.batch.Batch;
import dev.sluice.fixture.Nodes;
import dev.sluice.internal.memory.Buffer;
import dev.sluice.internal.memory.Pool;
import dev.sluice.operator.Blocked;
import dev.sluice.operator.BlockingReason;
import dev.sluice.operator.Operator;
import dev.sluice.operator.OperatorContext;
import dev.sluice.plan.PlanNode;
import dev.sluice.task.DriverStats;
import dev.sluice.task.Task;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;

/** A source that follows a script of taking memory, a mebibyte at a time, waiting and giving rows. */
final class Hoard {
    static final long MIB = 1 << 20;

    /** Over all its drivers. */
    final AtomicInteger mebibytesTaken = new AtomicInteger();

    final AtomicInteger mebibytesSpilled = new AtomicInteger();

    private final List<Object> script = new ArrayList<>();
    private final boolean spills;
    private Runnable beforeSpillStep = () -> {};

    private enum Step {
        TAKE,
        GIVE_ROW
    }

    private Hoard(boolean spills) {
        this.spills = spills;
    }

    static Hoard spilling() {
        return new Hoard(true);
    }

    static Hoard stubborn() {
        return new Hoard(false);
    }

    Hoard takes(int mebibytes) {
        for (int i = 0; i < mebibytes; i++) {
            script.add(Step.TAKE);
        }
        return this;
    }

    /** Asks for this much in one piece, and does not use it. */
    Hoard reserves(int mebibytes) {
        script.add(mebibytes * MIB);
        return this;
    }

    Hoard gives(int rows) {
        for (int i = 0; i < rows; i++) {
            script.add(Step.GIVE_ROW);
        }
        return this;
    }

    Hoard awaits(CompletableFuture<?> future) {
        script.add(future);
        return this;
    }

    /** Works on without ever blocking, until the condition holds. */
    Hoard runsUntil(BooleanSupplier condition) {
        script.add(condition);
        return this;
    }

    Hoard beforeEachSpillStep(Runnable action) {
        beforeSpillStep = action;
        return this;
    }

    PlanNode plan() {
        return Nodes.source(Player::new);
    }

    static void await(BooleanSupplier condition) {
        while (!condition.getAsBoolean()) {
            Thread.onSpinWait();
            if (Thread.currentThread().isInterrupted()) {
                throw new AssertionError("the condition never came to hold");
            }
        }
    }

    static void awaitBlocked(Task task, BlockingReason reason) {
        await(() -> {
            List<DriverStats> drivers = task.stats().drivers();
            return !drivers.isEmpty()
                    && drivers.stream().allMatch(driver -> driver.blockedOn().orElse(null) == reason);
        });
    }

    private final class Player implements Operator {
        private final OperatorContext context;
        private final Deque<Object> steps = new ArrayDeque<>(script);
        private final Deque<Buffer> held = new ArrayDeque<>();
        private volatile long heldBytes;
        private boolean inSpill;

        Player(OperatorContext context) {
            this.context = context;
        }

        @Override
        public Blocked isBlocked() {
            return steps.peek() instanceof CompletableFuture<?> future && !future.isDone()
                    ? Blocked.of(BlockingReason.OTHER, future)
                    : null;
        }

        @Override
        public Batch getOutput() {
            if (inSpill) {
                throw new AssertionError("called in the middle of a spill");
            }
            Object step = steps.peek();
            if (step == Step.TAKE) {
                if (!context.reserve(MIB)) {
                    return null;
                }
                held.add(Pool.of(context.memory()).allocate(MIB));
                heldBytes = held.size() * MIB;
                mebibytesTaken.incrementAndGet();
            }
            if (step instanceof Long bytes && !context.reserve(bytes)) {
                return null;
            }
            context.reportProgress();
            if (step instanceof BooleanSupplier condition && !condition.getAsBoolean()) {
                return null;
            }
            return steps.remove() == Step.GIVE_ROW ? Nodes.batch(context.memory(), steps.size()) : null;
        }

        @Override
        public long spillableBytes() {
            return spills ? heldBytes : 0;
        }

        @Override
        public boolean spill() {
            beforeSpillStep.run();
            if (!held.isEmpty()) {
                held.remove().close();
                heldBytes = held.size() * MIB;
                mebibytesSpilled.incrementAndGet();
            }
            inSpill = !held.isEmpty();
            return inSpill;
        }

        @Override
        public boolean isFinished() {
            return steps.isEmpty();
        }

        @Override
        public void close() {
            held.forEach(Buffer::close);
        }
    }
}
