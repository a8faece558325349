package dev.sluice.internal.wait;

import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/**
 * Where an engine's blocked drivers wait. Thread-safe.
 *
 * <p>Taking a callback off a future walks all of that future's callbacks, which is quadratic when thousands of tasks
 * leave one. So only the first few waiters subscribe to a future themselves. The rest form a crowd, which has one
 * subscription for as long as it has members, and which each member leaves in constant time.
 */
public final class WaitingRoom {
    private static final int MAX_DIRECT_WAITERS = 16;

    // Guarded by this, as are the crowds' members.
    private final IdentityHashMap<CompletableFuture<?>, Crowd> crowds = new IdentityHashMap<>();

    /** Like {@link Subscription#listen}. */
    public void listen(Subscription waiter, CompletableFuture<?> future, Runnable callback) {
        if (future.getNumberOfDependents() < MAX_DIRECT_WAITERS) {
            waiter.listen(future, callback);
            return;
        }
        CompletableFuture<Void> member = new CompletableFuture<>();
        Crowd crowd = join(future, member);
        waiter.listen(member, () -> {
            crowd.leave(member);
            callback.run();
        });
    }

    private Crowd join(CompletableFuture<?> future, CompletableFuture<Void> member) {
        Crowd crowd;
        boolean first;
        synchronized (this) {
            crowd = crowds.computeIfAbsent(future, Crowd::new);
            first = crowd.members.isEmpty();
            crowd.members.add(member);
        }
        if (first) {
            crowd.subscription.listen(future, crowd::disperse);
        }
        return crowd;
    }

    /** It is listed only while it has members and has not been woken. */
    private final class Crowd {
        final Set<CompletableFuture<Void>> members = new LinkedHashSet<>();
        final Subscription subscription = new Subscription();
        private final CompletableFuture<?> future;

        Crowd(CompletableFuture<?> future) {
            this.future = future;
        }

        @SuppressWarnings("CollectionUndefinedEquality") // Members are plain futures, equal only to themselves.
        void leave(CompletableFuture<Void> member) {
            boolean last;
            synchronized (WaitingRoom.this) {
                members.remove(member);
                last = members.isEmpty() && crowds.remove(future, this);
            }
            if (last) {
                subscription.withdraw();
            }
        }

        void disperse() {
            List<CompletableFuture<Void>> waiting;
            synchronized (WaitingRoom.this) {
                crowds.remove(future, this);
                waiting = List.copyOf(members);
            }
            waiting.forEach(member -> member.complete(null));
        }
    }
}
