package dev.sluice.internal.join.table;

import static dev.sluice.internal.join.table.JoinTable.NO_ROW;

import dev.sluice.internal.memory.Memory;
import dev.sluice.internal.memory.Pool;

/**
 * Links each build row to the next that has the same key. Rows of one key are in one partition, so drivers that fill
 * different partitions never write the same link.
 */
final class Chains implements AutoCloseable {
    private final Region links;

    /** Drivers only ever set it, and it is read after they have all finished. */
    private boolean anyLinked;

    Chains(int idLimit) {
        this.links = new Region((long) Integer.BYTES * idLimit);
    }

    /** The job that sets part of an array of row ids to {@code NO_ROW}. */
    static Job clear(long ids, int from, int count) {
        return Job.fill(ids + (long) Integer.BYTES * from, (long) Integer.BYTES * count, (byte) NO_ROW);
    }

    long bytes() {
        return links.bytes();
    }

    void allocate(Pool pool) {
        links.allocate(pool);
    }

    /** Makes each row of a page the end of a chain, so that {@link #push} need not touch the links of unique keys. */
    void unlink(int firstId, int count) {
        Memory.fill(links.address() + (long) Integer.BYTES * firstId, (long) Integer.BYTES * count, (byte) NO_ROW);
    }

    /** Puts a row at the front of the chain whose first id is kept at {@code head}. */
    void push(long head, int id) {
        int next = Memory.getInt(head);
        Memory.putInt(head, id);
        if (next != NO_ROW) {
            Memory.setIntAt(links.address(), id, next);
            if (!anyLinked) {
                anyLinked = true;
            }
        }
    }

    boolean anyLinked() {
        return anyLinked;
    }

    int next(int id) {
        return Memory.intAt(links.address(), id);
    }

    @Override
    public void close() {
        links.close();
    }
}
