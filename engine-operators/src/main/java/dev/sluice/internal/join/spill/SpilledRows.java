package dev.sluice.internal.join.spill;

import dev.sluice.internal.memory.Pool;
import dev.sluice.internal.vector.Block;
import java.util.ArrayDeque;
import java.util.Deque;

/** The blocks of some files that are still to be read, once each. It holds a reference to each file. One thread. */
public final class SpilledRows implements AutoCloseable {
    private static final class Cursor {
        final RowFile file;
        int next;

        Cursor(RowFile file) {
            this.file = file;
        }

        int blocksLeft() {
            return file.blocks.blockCount() - next;
        }

        long shareLeftOf(long total) {
            return next == 0 ? total : total / file.blocks.blockCount() * blocksLeft();
        }
    }

    private final Deque<Cursor> cursors = new ArrayDeque<>();

    /** Puts a file's rows before the others. It may be written until this is first read. */
    public SpilledRows prepend(RowFile file) {
        cursors.addFirst(new Cursor(file.retain()));
        return this;
    }

    /** Hands over all the rows, and leaves none. */
    public SpilledRows takeAll() {
        SpilledRows all = new SpilledRows();
        all.cursors.addAll(cursors);
        cursors.clear();
        return all;
    }

    public boolean isEmpty() {
        while (!cursors.isEmpty() && cursors.element().blocksLeft() == 0) {
            cursors.remove().file.close();
        }
        return cursors.isEmpty();
    }

    public int blockCount() {
        return cursors.stream().mapToInt(Cursor::blocksLeft).sum();
    }

    /** An estimate, once reading has begun. */
    public long rowCount() {
        return cursors.stream()
                .mapToLong(cursor -> cursor.shareLeftOf(cursor.file.blocks.rowCount()))
                .sum();
    }

    /** About the memory that the rows would take. */
    public long bytes() {
        return cursors.stream()
                .mapToLong(cursor -> cursor.shareLeftOf(cursor.file.blocks.bytes()))
                .sum();
    }

    /** What to reserve for {@link #next}; there must be rows. */
    public long bytesToRead() {
        return cursors.element().file.blocks.largestBlockBytes();
    }

    /** Hands over a block, after {@link #isEmpty} has said that there is one. */
    public Block next(Pool pool) {
        Cursor first = cursors.element();
        return first.file.blocks.read(first.next++, pool);
    }

    @Override
    public void close() {
        cursors.forEach(cursor -> cursor.file.close());
        cursors.clear();
    }
}
