package dev.sluice.internal.memory;

import static dev.sluice.error.ErrorCode.INVALID_ARGUMENT;
import static dev.sluice.error.ErrorCode.LIMIT_EXCEEDED;
import static dev.sluice.error.ErrorCode.MEMORY_LIMIT;
import static dev.sluice.error.ErrorCode.USE_AFTER_CLOSE;

import dev.sluice.error.SluiceException;
import dev.sluice.internal.text.Sizes;
import dev.sluice.memory.MemoryCharge;
import dev.sluice.memory.MemoryPool;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicLongFieldUpdater;
import java.util.function.LongConsumer;
import org.apache.arrow.memory.AllocationListener;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.jspecify.annotations.Nullable;

/**
 * A node of the pool tree. Thread-safe.
 *
 * <p>A pool is charged, to the byte, for its live buffers, its reservation and the few freed pages that it keeps for
 * its next batch, plus all that its children are charged. No charge ever takes a pool past its limit. An allocation
 * never waits: it draws on the reservation, then on free capacity, or it fails.
 *
 * <p>Buffers may outlive their pool, and stay charged to it. What is allocated from a closed pool, as by I/O that ends
 * late, is charged to its nearest open ancestor.
 */
public final class Pool implements MemoryPool, AutoCloseable {
    private static final long MAX_ALLOCATION = 1L << 60;

    private static final AtomicLongFieldUpdater<Pool> USED = AtomicLongFieldUpdater.newUpdater(Pool.class, "used");
    private static final AtomicLongFieldUpdater<Pool> PEAK = AtomicLongFieldUpdater.newUpdater(Pool.class, "peak");

    /** Worded only when asked for. */
    private final Object name;

    private final @Nullable Pool parent;
    private final PageSource pages;
    private final long limit;
    private final Kind kind;
    private final @Nullable KeptPages kept;
    private final Siblings children = new Siblings();
    private final Siblings.Entry place = new Siblings.Entry(this);
    private volatile long used;
    private volatile long peak;
    private volatile @Nullable Runnable allocationHook;
    private volatile @Nullable LongConsumer watcher;
    private volatile boolean closed;

    // Guarded by this.
    private long reserved;

    private enum Kind {
        PLAIN,
        QUERY,
        OPERATOR
    }

    private Pool(Object name, @Nullable Pool parent, PageSource pages, long limit, Kind kind) {
        this.name = name;
        this.parent = parent;
        this.pages = pages;
        this.limit = limit;
        this.kind = kind;
        this.kept = kind == Kind.OPERATOR ? new KeptPages(this) : null;
        this.allocationHook = parent == null ? null : parent.allocationHook;
    }

    /** A tree without limit, for data that belongs to no engine. */
    public static Pool standalone(String name) {
        return new Pool(name, null, new PageSource.Direct(exactAllocator()), Long.MAX_VALUE, Kind.PLAIN);
    }

    /** An engine's tree, over memory of its own. What it has no more use for goes back to the system on {@code freer}. */
    public static Pool root(String name, long limit, Executor freer) {
        return new Pool(name, null, new Regions(exactAllocator(), limit, freer), limit, Kind.PLAIN);
    }

    /** An engine's tree, over the host's allocator. */
    public static Pool root(String name, long limit, BufferAllocator host) {
        return new Pool(name, null, new PageSource.Direct(host), limit, Kind.PLAIN);
    }

    /** The pool behind a public handle. */
    public static Pool of(MemoryPool pool) {
        if (pool instanceof Pool own) {
            return own;
        }
        throw new SluiceException(INVALID_ARGUMENT, "a MemoryPool must come from an engine, not be " + pool);
    }

    static BufferAllocator exactAllocator() {
        return new RootAllocator(AllocationListener.NOOP, Long.MAX_VALUE, size -> size);
    }

    public Pool child(Object childName) {
        return child(childName, Long.MAX_VALUE);
    }

    public Pool child(Object childName, long childLimit) {
        return attach(new Pool(childName, this, pages, childLimit, Kind.PLAIN));
    }

    /** A child that errors of the pools below it name. */
    public Pool queryChild(Object childName, long childLimit) {
        return attach(new Pool(childName, this, pages, childLimit, Kind.QUERY));
    }

    /** A child that has {@link KeptPages}. */
    public Pool operatorChild(Object childName) {
        return attach(new Pool(childName, this, pages, Long.MAX_VALUE, Kind.OPERATOR));
    }

    private Pool attach(Pool child) {
        children.add(child.place);
        return child;
    }

    /** Runs {@code hook} before each allocation here and in children made later, so that tests can make one fail. */
    public void beforeEachAllocation(Runnable hook) {
        allocationHook = hook;
    }

    /** Tells {@code sizes} of each allocation from this pool itself, which fails if that throws. */
    public void watchAllocations(LongConsumer sizes) {
        watcher = sizes;
    }

    /** A buffer of at least {@code bytes}, with undefined contents. */
    public Buffer allocate(long bytes) {
        if (closed) {
            return openAncestor().allocate(bytes);
        }
        if (bytes < 0 || bytes > MAX_ALLOCATION) {
            throw new SluiceException(LIMIT_EXCEEDED, name + " cannot allocate " + bytes + " bytes");
        }
        LongConsumer sizes = watcher;
        if (sizes != null) {
            sizes.accept(bytes);
        }
        Runnable hook = allocationHook;
        if (hook != null) {
            hook.run();
        }
        long size = pages.pageSize(bytes);
        Page page = kept == null ? null : kept.take(size);
        return new Buffer(this, page != null ? page : takeNew(size), false);
    }

    public Buffer allocateZeroed(long bytes) {
        Buffer buffer = allocate(bytes);
        Memory.fill(buffer.address(), bytes, (byte) 0);
        return buffer;
    }

    /** A larger buffer that starts with the first {@code keptBytes} of {@code old}, which it closes if it succeeds. */
    public Buffer grow(Buffer old, long keptBytes, long bytes) {
        Buffer grown = allocate(bytes);
        Memory.copy(old.address(), grown.address(), keptBytes);
        old.close();
        return grown;
    }

    /** Shares the memory of someone else's Arrow buffer, which is retained and charged here while it is shared. */
    public Buffer adopt(ArrowBuf foreign) {
        if (closed) {
            return openAncestor().adopt(foreign);
        }
        foreign.getReferenceManager().retain();
        try {
            pay(foreign.capacity());
        } catch (RuntimeException e) {
            foreign.close();
            throw e;
        }
        return new Buffer(this, Page.of(foreign), true);
    }

    @Override
    public MemoryCharge charge(long bytes) {
        if (closed) {
            return openAncestor().charge(bytes);
        }
        if (bytes < 0 || bytes > MAX_ALLOCATION) {
            throw new SluiceException(
                    bytes < 0 ? INVALID_ARGUMENT : LIMIT_EXCEEDED, name + " cannot be charged " + bytes + " bytes");
        }
        Runnable hook = allocationHook;
        if (hook != null) {
            hook.run();
        }
        pay(bytes);
        AtomicLong owed = new AtomicLong(bytes);
        return () -> uncharge(owed.getAndSet(0));
    }

    /** Tops the reservation up to {@code bytes}; throws {@code MEMORY_LIMIT} if a limit is in the way. */
    public void reserve(long bytes) {
        long missing = bytes - reservedBytes();
        if (missing > 0) {
            chargeTree(missing);
            addReservation(missing);
        }
    }

    /** Tops the reservation up to {@code bytes} and returns null, or returns the lowest pool that has no room for that. */
    public @Nullable Pool tryReserve(long bytes, Headroom headroom) {
        return tryReserve(bytes, headroom, null);
    }

    /** The same, but {@code lender} and the pools below it keep no headroom. */
    public @Nullable Pool tryReserve(long bytes, Headroom headroom, @Nullable Pool lender) {
        long missing = bytes - reservedBytes();
        Pool full = missing > 0 ? tryChargeTree(missing, headroom, lender) : null;
        if (missing > 0 && full == null) {
            addReservation(missing);
        }
        return full;
    }

    /** The lowest pool, from this one up, that has less than this much of its headroom left. */
    public @Nullable Pool crowdedPool(Headroom headroom) {
        Pool pool = this;
        while (pool != null && pool.used <= headroom.ceiling(pool.limit)) {
            pool = pool.parent;
        }
        return pool;
    }

    public boolean isWithin(Pool other) {
        return this == other || (parent != null && parent.isWithin(other));
    }

    /** The least of its own limit and its ancestors'. */
    public long tightestLimit() {
        return parent == null ? limit : Math.min(limit, parent.tightestLimit());
    }

    /** The bytes reserved and not yet allocated. */
    public synchronized long reservedBytes() {
        return reserved;
    }

    public void releaseReservation() {
        uncharge(drawOnReservation(Long.MAX_VALUE));
    }

    @Override
    public String name() {
        return name.toString();
    }

    @Override
    public long usedBytes() {
        return used;
    }

    @Override
    public long peakBytes() {
        return peak;
    }

    @Override
    public long limitBytes() {
        return limit;
    }

    /** Who holds this pool's bytes, as an indented tree with the largest holders first. */
    public String describeHolders() {
        return PoolReport.holders(this);
    }

    /** Words a failure to get {@code bytes} more from {@code full}. */
    public String describeShortage(long bytes, Pool full) {
        Pool query = this;
        while (query != null && query.kind != Kind.QUERY) {
            query = query.parent;
        }
        return PoolReport.overLimit(query == null || query == this ? name() : name + " in " + query.name, bytes, full);
    }

    /** Frees the pages that are kept for the next batch, here and below. */
    public void dropKeptPagesInTree() {
        if (used > 0) {
            if (kept != null) {
                kept.drop();
            }
            children().forEach(Pool::dropKeptPagesInTree);
        }
    }

    /** Gives up the reservation and kept pages, here and below. Buffers still open stay valid. */
    @Override
    public void close() {
        closed = true;
        children().forEach(Pool::close);
        releaseReservation();
        if (kept != null) {
            kept.close();
        }
        if (parent == null) {
            pages.close();
        }
        detachIfDone();
    }

    @Override
    public String toString() {
        return name + ": " + Sizes.format(usedBytes());
    }

    List<Pool> children() {
        return children.toList();
    }

    void takeBack(Page page) {
        if (kept == null) {
            release(page);
        } else {
            kept.offer(page);
        }
    }

    void release(Page page) {
        long size = page.size;
        page.close();
        uncharge(size);
    }

    void uncharge(long bytes) {
        unchargeBelow(null, bytes);
    }

    private Pool openAncestor() {
        if (parent == null) {
            throw new SluiceException(USE_AFTER_CLOSE, name + " is closed");
        }
        return parent;
    }

    private void addReservation(long bytes) {
        synchronized (this) {
            reserved += bytes;
        }
        if (closed) {
            releaseReservation();
        }
    }

    private Page takeNew(long size) {
        pay(size);
        try {
            return pages.take(size);
        } catch (RuntimeException | OutOfMemoryError e) {
            uncharge(size);
            throw new SluiceException(MEMORY_LIMIT, "the allocator refused " + Sizes.format(size) + " for " + name, e);
        }
    }

    private void pay(long bytes) {
        long drawn = drawOnReservation(bytes);
        if (drawn < bytes) {
            try {
                chargeTree(bytes - drawn);
            } catch (RuntimeException e) {
                uncharge(drawn);
                throw e;
            }
        }
    }

    private synchronized long drawOnReservation(long bytes) {
        long drawn = Math.min(bytes, reserved);
        reserved -= drawn;
        return drawn;
    }

    private void chargeTree(long bytes) {
        Pool full = tryChargeTree(bytes, Headroom.NONE, null);
        if (full != null) {
            full.dropKeptPagesInTree();
            full = tryChargeTree(bytes, Headroom.NONE, null);
        }
        if (full != null) {
            throw new SluiceException(MEMORY_LIMIT, describeShortage(bytes, full));
        }
    }

    /** Charges this pool and every ancestor or, if one is full, none; returns that one. */
    private @Nullable Pool tryChargeTree(long bytes, Headroom headroom, @Nullable Pool lender) {
        for (Pool pool = this; pool != null; pool = pool.parent) {
            boolean lends = lender != null && pool.isWithin(lender);
            if (!pool.tryChargeAlone(bytes, lends ? pool.limit : headroom.ceiling(pool.limit))) {
                unchargeBelow(pool, bytes);
                return pool;
            }
        }
        recordPeaks();
        return null;
    }

    /**
     * Returns what this pool holds. Its count may include another thread's charge that an ancestor is about to refuse,
     * so it is taken to hold no more than its parent.
     */
    private long recordPeaks() {
        long held = parent == null ? used : Math.min(parent.recordPeaks(), used);
        if (held > peak) {
            PEAK.accumulateAndGet(this, held, Math::max);
        }
        return held;
    }

    private boolean tryChargeAlone(long bytes, long ceiling) {
        for (long seen = used; bytes <= ceiling - seen; seen = used) {
            if (USED.compareAndSet(this, seen, seen + bytes)) {
                return true;
            }
        }
        return false;
    }

    private void unchargeBelow(@Nullable Pool ancestor, long bytes) {
        for (Pool pool = this; bytes > 0 && pool != null && pool != ancestor; pool = pool.parent) {
            USED.addAndGet(pool, -bytes);
            pool.detachIfDone();
        }
    }

    private void detachIfDone() {
        if (closed && parent != null && used == 0) {
            parent.children.remove(place);
        }
    }
}
