package dev.sluice.internal.accumulate;

import dev.sluice.internal.memory.GrowingBuffer;
import dev.sluice.internal.memory.Memory;
import dev.sluice.internal.memory.Pool;
import dev.sluice.internal.vector.FixedBuilder;
import dev.sluice.internal.vector.FixedVector;
import dev.sluice.internal.vector.Ordering;
import dev.sluice.internal.vector.VectorBuilder;
import java.util.concurrent.ThreadLocalRandom;

/** Ranks values of one word each in linear time, by quickselect on a copy in pool memory. */
final class WordRanking implements Ranking {
    private final FixedVector values;
    private final boolean floating;
    private final double unit;
    private final GrowingBuffer buffer;
    private long words;
    private int from;
    private int count;
    private int loaded;
    /** Every word before this is at most every word from it on, and those of the last rank found are in place. */
    private int settled;
    // The rank lies in [low, high). That range is being split into less, equal, unseen and greater words.
    private int low;
    private int high;
    private int equalStart;
    private int unseenStart;
    private int greaterStart;
    private long pivot;

    WordRanking(Pool pool, FixedVector values) {
        this.values = values;
        this.floating = values.type().isFloatingPoint();
        this.unit = Doubles.unit(values.type());
        this.buffer = new GrowingBuffer(pool);
    }

    @Override
    public void start(int first, int length) {
        words = buffer.ensure((long) Long.BYTES * length);
        from = first;
        count = length;
        loaded = 0;
        settled = 0;
        high = 0;
    }

    @Override
    public boolean advanceTo(int rank) {
        int budget = ListFinishing.STRIDE;
        for (; loaded < count && budget > 0; loaded++, budget--) {
            int position = from + loaded;
            Memory.setLongAt(
                    words, loaded, floating ? Ordering.key(values.doubleAt(position)) : values.longAt(position));
        }
        while (rank >= settled && budget > 0) {
            if (high <= settled) {
                narrow(settled, count);
            }
            budget -= split(budget);
            if (unseenStart < greaterStart) {
                break;
            } else if (rank < equalStart) {
                narrow(low, equalStart);
            } else if (rank >= greaterStart) {
                narrow(greaterStart, high);
            } else {
                settled = greaterStart;
                high = settled;
            }
        }
        return rank < settled;
    }

    @Override
    public double doubleAt(int rank) {
        long word = Memory.longAt(words, rank);
        return floating ? Ordering.fromKey(word) : (double) word / unit;
    }

    @Override
    public void appendTo(VectorBuilder builder, int rank) {
        if (floating) {
            ((FixedBuilder) builder).appendDouble(doubleAt(rank));
        } else {
            ((FixedBuilder) builder).appendLong(Memory.longAt(words, rank));
        }
    }

    @Override
    public void close() {
        buffer.close();
    }

    /** The pivot is random, so that no input is slow. */
    private void narrow(int start, int end) {
        low = start;
        high = end;
        equalStart = start;
        unseenStart = start;
        greaterStart = end;
        pivot = Memory.longAt(words, ThreadLocalRandom.current().nextInt(start, end));
    }

    /** Places up to {@code budget} unseen words, and returns how many it did. */
    private int split(int budget) {
        int work = Math.min(budget, greaterStart - unseenStart);
        for (int i = 0; i < work; i++) {
            long word = Memory.longAt(words, unseenStart);
            if (word < pivot) {
                Memory.setLongAt(words, unseenStart++, pivot);
                Memory.setLongAt(words, equalStart++, word);
            } else if (word > pivot) {
                Memory.setLongAt(words, unseenStart, Memory.longAt(words, --greaterStart));
                Memory.setLongAt(words, greaterStart, word);
            } else {
                unseenStart++;
            }
        }
        return work;
    }
}
