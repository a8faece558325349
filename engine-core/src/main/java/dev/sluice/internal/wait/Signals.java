package dev.sluice.internal.wait;

import dev.sluice.operator.Signal;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** The signals of one task. Once settled, every future that they gave out or will give out is complete. Thread-safe. */
public final class Signals {
    private final List<GuardedSignal> signals = new ArrayList<>(0);
    private volatile boolean settled;

    public synchronized Signal create(Object guard) {
        GuardedSignal signal = new GuardedSignal(guard);
        signals.add(signal);
        return signal;
    }

    public void settle() {
        List<GuardedSignal> all;
        synchronized (this) {
            settled = true;
            all = new ArrayList<>(signals);
            signals.clear();
        }
        all.forEach(GuardedSignal::wakeWaiters);
    }

    private final class GuardedSignal implements Signal {
        private final Object guard;
        private final AtomicReference<@Nullable CompletableFuture<Void>> awaited = new AtomicReference<>();

        GuardedSignal(Object guard) {
            this.guard = guard;
        }

        @Override
        public CompletableFuture<Void> next() {
            assert Thread.holdsLock(guard) : "Signal.next needs its guard held";
            CompletableFuture<Void> future = awaited.get();
            if (future == null || future.isDone()) {
                future = new CompletableFuture<>();
                awaited.set(future);
            }
            // Read after the future is published: either settle sees the future, or this sees the flag.
            return settled ? CompletableFuture.completedFuture(null) : future;
        }

        @Override
        public void fire() {
            assert !Thread.holdsLock(guard) : "Signal.fire needs its guard released";
            wakeWaiters();
        }

        void wakeWaiters() {
            CompletableFuture<Void> future = awaited.get() == null ? null : awaited.getAndSet(null);
            if (future != null) {
                future.complete(null);
            }
        }
    }
}
