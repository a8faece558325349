package dev.sluice.internal.scheduler;

import java.util.Arrays;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Divides thread time between shares by weight. Each share has a <em>virtual time</em>, the time that its jobs have run
 * divided by its weight, and the share that is furthest behind goes next.
 *
 * <p>A share with a queued job is listed; one that is found empty is struck off, and then nothing here refers to it.
 * Thread-safe: only listing and striking off take the lock. Virtual times may wrap, so only their differences count.
 */
final class Shares {
    /** A slice that met a long collection or a call that hung must not bar its share for as long again. */
    private static final long MAX_CHARGE_NANOS = 50 * Job.SLICE_NANOS;

    private static final long MAX_INHERITED_NANOS = 2 * Job.SLICE_NANOS;
    private static final Share[] NONE = {};

    /** The virtual time of the latest turn. Threads race to advance it, which is out by a slice at worst. */
    private final AtomicLong present = new AtomicLong();

    /** Replaced under the lock, and never changed in place. */
    @SuppressWarnings("VolatileArrayField")
    private volatile Share[] listed = NONE;

    /** The most that a share which left still owes. Guarded by the lock. */
    private @Nullable Debt unpaid;

    /** How far a share had run ahead when it left. */
    private record Debt(long paidAt, int weight) {
        long nanosAt(long virtualTime) {
            return Math.max(0, Math.min(paidAt - virtualTime, MAX_CHARGE_NANOS)) * weight;
        }
    }

    Share create(int weight) {
        if (weight < 1) {
            throw new IllegalArgumentException("a share's weight must be positive, not " + weight);
        }
        return new Share(weight);
    }

    /** The share whose turn it is, or null if no job is queued. Another thread may yet take its last job first. */
    @Nullable
    Share next() {
        Share next = null;
        long earliest = 0;
        for (Share share : listed) {
            if (share.ready.isEmpty() && strikeOff(share)) {
                continue;
            }
            long time = share.virtualTime();
            if (next == null || time - earliest <= 0) {
                next = share;
                earliest = time;
            }
        }
        if (next != null && earliest - present.get() > 0) {
            present.lazySet(earliest);
        }
        return next;
    }

    boolean isEmpty() {
        for (Share share : listed) {
            if (!share.ready.isEmpty()) {
                return false;
            }
        }
        return true;
    }

    private synchronized void list(Share share) {
        if (share.isListed) {
            return;
        }
        share.moveTo(share.debt == null ? startOfNew(share) : startOfReturning(share));
        Share[] longer = Arrays.copyOf(listed, listed.length + 1);
        longer[listed.length] = share;
        listed = longer;
        share.isListed = true;
    }

    /** A new share may be one that just left, made again. If it started level, its every query would jump the queue. */
    private long startOfNew(Share share) {
        for (Share other : listed) {
            if (other.ready.isEmpty()) {
                strikeOff(other);
            }
        }
        long now = present.get();
        long inherited = unpaid == null ? 0 : Math.min(unpaid.nanosAt(now), MAX_INHERITED_NANOS);
        unpaid = null;
        return now + inherited / share.weight;
    }

    /** It keeps a slice of credit, since a share also looks idle while all its jobs are running. */
    @SuppressWarnings("ReferenceEquality") // An equal debt may be another share's.
    private long startOfReturning(Share share) {
        if (unpaid == share.debt) {
            unpaid = null;
        }
        long earliest = present.get() - Job.SLICE_NANOS / share.weight;
        long own = share.virtualTime();
        return own - earliest > 0 ? own : earliest;
    }

    /** Returns false if a job came meanwhile. */
    private synchronized boolean strikeOff(Share share) {
        if (!share.isListed) {
            return true;
        }
        Share[] shorter = listed.length == 1 ? NONE : new Share[listed.length - 1];
        int kept = 0;
        for (Share other : listed) {
            if (other != share) {
                shorter[kept++] = other;
            }
        }
        // In this order: a submitter queues its job and then reads the flag, so one of us sees the other.
        share.isListed = false;
        if (!share.ready.isEmpty()) {
            share.isListed = true;
            return false;
        }
        listed = shorter;
        noteDebt(share);
        return true;
    }

    private synchronized void noteDebt(Share share) {
        long now = present.get();
        Debt debt = new Debt(share.virtualTime(), share.weight);
        share.debt = debt;
        if (unpaid == null || debt.nanosAt(now) >= unpaid.nanosAt(now)) {
            unpaid = debt;
        }
    }

    /** The jobs of one resource group, and the time that they have had. */
    final class Share {
        private final ReadyQueues ready = new ReadyQueues();
        private final int weight;

        // Written under the lock.
        private volatile long origin;
        private volatile boolean isListed;

        /** Null until it first leaves. Guarded by the lock. */
        private @Nullable Debt debt;

        private Share(int weight) {
            this.weight = weight;
        }

        void add(Job job) {
            ready.add(job);
            if (!isListed) {
                list(this);
            }
        }

        @Nullable
        Job poll() {
            return ready.poll();
        }

        /** Charges for a slice, and queues its job again if there is more for it to do. */
        void ran(Job job, long nanos, boolean readyAgain) {
            ready.ran(Math.min(nanos, MAX_CHARGE_NANOS));
            if (readyAgain) {
                add(job);
            } else if (!isListed) {
                noteDebt(this);
            }
        }

        private long virtualTime() {
            return origin + ready.nanosRun() / weight;
        }

        private void moveTo(long virtualTime) {
            origin = virtualTime - ready.nanosRun() / weight;
        }
    }
}
