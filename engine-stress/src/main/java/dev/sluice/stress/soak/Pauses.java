package dev.sluice.stress.soak;

import dev.sluice.task.Task;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;

/** Pauses one task, one pause at a time, and knows when no operator may run. Thread-safe. */
final class Pauses {
    private enum Phase {
        RUNNING,
        REQUESTED,
        HELD,
        RESUMING
    }

    private final Background background;
    private final AtomicReference<Phase> phase = new AtomicReference<>(Phase.RUNNING);

    Pauses(Background background) {
        this.background = background;
    }

    /** The resume comes a little later, whether or not the pause has taken hold by then. */
    void pauseBriefly(Task task) {
        if (!phase.compareAndSet(Phase.RUNNING, Phase.REQUESTED)) {
            return;
        }
        CompletableFuture<?> answered = task.pause().thenAccept(held -> {
            if (held) {
                phase.compareAndSet(Phase.REQUESTED, Phase.HELD);
            }
        });
        background.later(() -> {
            phase.set(Phase.RESUMING);
            task.resume();
            // A future that is never settled leaves the trial without progress, which is a finding.
            answered.join();
            phase.set(Phase.RUNNING);
        });
    }

    boolean isHeld() {
        return phase.get() == Phase.HELD;
    }
}
