package dev.sluice.stress.soak;

import static java.util.Objects.requireNonNull;

import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.internal.testing.ForcedSpills;
import dev.sluice.operator.TaskContext;
import dev.sluice.stress.workload.Audit;
import dev.sluice.task.Task;
import dev.sluice.task.TaskState;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** Audits one task and disturbs it: at chosen operator calls, at chosen allocations, or from outside. Thread-safe. */
final class Interference extends Audit {
    private enum Kind {
        CANCEL,
        ABORT,
        CLOSE,
        OPERATOR_FAILURE,
        ALLOCATION_FAILURE,
        PAUSE,
        YIELD,
        SUSPEND,
        STATS
    }

    private static final Kind[] FATAL = {
        Kind.CANCEL, Kind.ABORT, Kind.CLOSE, Kind.OPERATOR_FAILURE, Kind.ALLOCATION_FAILURE
    };
    private static final Kind[] HARMLESS = {Kind.PAUSE, Kind.YIELD, Kind.SUSPEND, Kind.STATS};

    /** An {@code inline} one is done by the driver itself, from inside its operator. */
    private record Disturbance(Kind kind, boolean inline) {}

    private final Map<Integer, Disturbance> byCall = new TreeMap<>();
    private final Background background;
    private final Excuses excuses;
    private final Pauses pauses;
    private final AtomicInteger calls = new AtomicInteger();
    private final AtomicBoolean failNextAllocation = new AtomicBoolean();
    private volatile @Nullable Task task;

    Interference(Dice dice, Background background, Excuses excuses) {
        super(dice.magnitude(2), dice.oneIn(4), forcedSpills(dice));
        this.background = background;
        this.excuses = excuses;
        this.pauses = new Pauses(background);
        for (int left = dice.below(6); left > 0; left--) {
            byCall.put(dice.magnitude(10), new Disturbance(dice.pick(HARMLESS), dice.oneIn(2)));
        }
        while (dice.oneIn(3)) {
            byCall.put(dice.magnitude(10), new Disturbance(dice.pick(FATAL), dice.oneIn(2)));
        }
        if (dice.oneIn(20)) {
            byCall.put(0, new Disturbance(dice.oneIn(2) ? Kind.CANCEL : Kind.PAUSE, dice.oneIn(2)));
        }
    }

    /** Names the task, before it starts. That counts as call 0. */
    void aimAt(Task target) {
        task = target;
        disturbAt(0);
    }

    @Override
    public void beforeAllocation() {
        if (failNextAllocation.getAndSet(false)) {
            throw new SluiceException(ErrorCode.MEMORY_LIMIT, "an allocation was refused", excuses.injected());
        }
    }

    @Override
    protected void beforeCall(String operator, String method) {
        // A paused task still spills for others.
        if (pauses.isHeld() && !method.equals("spill") && requireNonNull(task).state() == TaskState.RUNNING) {
            background.report(operator + "." + method + " was called after the pause had taken hold");
        }
        disturbAt(calls.incrementAndGet());
    }

    @Override
    public String toString() {
        return calls + " operator calls, disturbed at " + byCall;
    }

    private static ForcedSpills forcedSpills(Dice dice) {
        if (dice.oneIn(4)) {
            return dice.oneIn(4) ? ForcedSpills.AT_EVERY_CHANCE : ForcedSpills.atRandom(dice.below(1_000));
        }
        return ForcedSpills.NEVER;
    }

    private void disturbAt(int call) {
        Disturbance due = byCall.get(call);
        if (due == null) {
            return;
        }
        if (due.inline || due.kind == Kind.OPERATOR_FAILURE || due.kind == Kind.SUSPEND) {
            disturb(due.kind);
        } else {
            background.later(() -> disturb(due.kind));
        }
    }

    private void disturb(Kind kind) {
        Task target = requireNonNull(task);
        switch (kind) {
            case CANCEL -> {
                excuses.allow(ErrorCode.CANCELED);
                target.cancel();
            }
            case CLOSE -> {
                excuses.allow(ErrorCode.CANCELED);
                excuses.allow(ErrorCode.USE_AFTER_CLOSE);
                target.close();
            }
            case ABORT -> target.abort(excuses.injected());
            case OPERATOR_FAILURE -> throw excuses.injected();
            case ALLOCATION_FAILURE -> failNextAllocation.set(true);
            case PAUSE -> pauses.pauseBriefly(target);
            case YIELD -> target.requestYield();
            case SUSPEND -> suspendTwice(context());
            case STATS -> requireNonNull(target.stats().toString());
        }
    }

    private static void suspendTwice(TaskContext context) {
        context.suspend(() -> context.suspend(() -> {
            LockSupport.parkNanos(Background.delayNanos());
            return true;
        }));
    }
}
