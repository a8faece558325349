package dev.sluice.internal.join;

import dev.sluice.internal.join.match.OneSidedOutput;
import dev.sluice.internal.join.spill.Partitions;
import dev.sluice.internal.join.spill.RowDump;
import dev.sluice.internal.vector.Block;
import dev.sluice.operator.Blocked;
import dev.sluice.operator.BlockingReason;
import dev.sluice.operator.OperatorContext;
import dev.sluice.operator.Signal;
import dev.sluice.operator.TaskContext;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A join's finished build side, which a probe is inside from the start of a block to its end. Once it is spilled no probe
 * enters, and when the last has left, any of them can write its rows to the partitions. Thread-safe.
 */
final class SharedTable implements AutoCloseable {
    private final Partitions partitions;
    private final Signal vacated;

    // Guarded by this.
    private @Nullable BuildSide side;
    private @Nullable RowDump dump;

    // Written under the lock, which is held while rows are written.
    private volatile boolean spilled;
    private volatile long bytes;
    private volatile int probesInside;

    /** The first page whose rows have not been given by whether they matched. */
    private volatile int nextPage;

    private volatile int pageCount;

    /** Borrows the partitions. */
    SharedTable(TaskContext task, Partitions partitions) {
        this.vacated = task.newSignal(this);
        this.partitions = partitions;
    }

    /** Takes over a build side, before anything is allocated for it. */
    synchronized void adopt(BuildSide unfilled) {
        side = unfilled;
    }

    /** Says that the build side is filled; if none was adopted, that all its rows are in the partitions. */
    synchronized void open() {
        spilled = side == null;
        pageCount = side == null ? 0 : side.table().rows().pageCount();
        bytes = side == null || pageCount == 0 ? 0 : side.bytes();
    }

    /** Lends the build side until {@link #leave}; null if it is spilled. */
    @Nullable
    BuildSide enter() {
        if (spilled) {
            return null;
        }
        synchronized (this) {
            if (spilled) {
                return null;
            }
            probesInside = probesInside + 1;
            return side;
        }
    }

    void leave() {
        synchronized (this) {
            probesInside = probesInside - 1;
        }
        if (spilled) {
            vacated.fire();
        }
    }

    boolean isSpilled() {
        return spilled;
    }

    /** One probe's share of what spilling would free. While some are inside a spilled table, it all depends on them. */
    long spillableBytes(boolean isInside, int probes) {
        int inside = probesInside;
        if (spilled && inside > 0) {
            return isInside ? Math.max(1, bytes / inside) : 0;
        }
        return (bytes + probes - 1) / probes;
    }

    /** Lets no more probes enter, if there is anything to gain by that. */
    synchronized void spill() {
        if (bytes > 0) {
            spilled = true;
        }
    }

    /** Writes some rows, if it is spilled and no probe is inside; returns whether it did. */
    boolean writeStep(OperatorContext context) {
        if (!spilled || bytes == 0) {
            return false;
        }
        synchronized (this) {
            if (side != null && probesInside == 0) {
                dump = side.toDump(true, nextPage);
                side = null;
            }
            if (dump == null) {
                return false;
            }
            if (dump.step(context, partitions)) {
                bytes = dump.bytes();
            } else {
                close();
            }
            return true;
        }
    }

    /** The wait for probes of other split groups to leave a spilled table, so that its rows can be written. */
    @Nullable
    Blocked awaitVacancy() {
        if (!spilled || probesInside == 0) {
            return null;
        }
        synchronized (this) {
            return probesInside == 0 ? null : Blocked.of(BlockingReason.PEERS, vacated.next());
        }
    }

    /** Whether {@link #nextBuildRows} has pages left. Those of a spilled table are given from the partitions. */
    boolean hasPagesToGive() {
        return !spilled && nextPage < pageCount;
    }

    /** Once all probing is done, what the join gives of a page that no other driver gets, if anything. */
    synchronized @Nullable Block nextBuildRows(OneSidedOutput output) {
        if (side == null || !hasPagesToGive()) {
            return null;
        }
        int page = nextPage;
        nextPage = page + 1;
        return output.ofBuildRows(side.table().rows(), page, Objects.requireNonNull(side.matched()));
    }

    @Override
    public synchronized void close() {
        if (side != null) {
            side.close();
            side = null;
        }
        if (dump != null) {
            dump.close();
            dump = null;
        }
        bytes = 0;
    }
}
