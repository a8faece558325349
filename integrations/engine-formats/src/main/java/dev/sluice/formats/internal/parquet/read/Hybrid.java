package dev.sluice.formats.internal.parquet.read;

import java.nio.ByteBuffer;
import java.util.Arrays;

/** Decodes small integers from runs, each of one repeated value or of bit-packed ones: levels, codes and booleans. */
final class Hybrid {
    private static final int GROUP = 8;

    private final byte[] bytes;
    private final int end;
    private final int width;
    private final long mask;

    /** Where the next run starts. */
    private int next;

    /** How many values the present run has left. */
    private long left;

    private boolean packed;
    private int repeated;

    /** The place in {@link #bytes} of a packed run's next value. */
    private long bit;

    /** Decodes what remains of the buffer, and leaves its position alone. */
    Hybrid(ByteBuffer data, int width) {
        BadPageException.check(width >= 0 && width <= Integer.SIZE, "packed values are wider than 32 bits");
        this.bytes = data.array();
        this.next = data.arrayOffset() + data.position();
        this.end = next + data.remaining();
        this.width = width;
        this.mask = (1L << width) - 1;
    }

    /** Runs that follow their length in bytes. The buffer's position moves past them. */
    static Hybrid withLength(ByteBuffer data, int width) {
        return new Hybrid(Page.take(data, Page.take(data, Integer.BYTES).getInt()), width);
    }

    /** Single bits, with no runs. */
    static Hybrid ofBits(ByteBuffer data) {
        Hybrid bits = new Hybrid(data, 1);
        bits.startPacked(data.remaining());
        return bits;
    }

    int width() {
        return width;
    }

    void read(int[] out, int from, int count) {
        for (int at = from, to = from + count; at < to; ) {
            int step = available(to - at);
            if (packed) {
                unpack(out, at, at + step);
            } else {
                Arrays.fill(out, at, at + step, repeated);
            }
            advance(step);
            at += step;
        }
    }

    /** Reads just the picked values, and moves past the last of them. */
    void read(int[] out, int from, Picks picks) {
        int[] rows = picks.rows();
        int shift = from - picks.from();
        int first = picks.base();
        for (int i = picks.from(); i < picks.to(); ) {
            int step = available(rows[picks.to() - 1] + 1 - first);
            int limit = first + step;
            if (packed) {
                long origin = bit - (long) first * width;
                for (int to = picks.to(); i < to && rows[i] < limit; i++) {
                    out[shift + i] = valueAt(origin + (long) rows[i] * width);
                }
            } else {
                for (int to = picks.to(); i < to && rows[i] < limit; i++) {
                    out[shift + i] = repeated;
                }
            }
            advance(step);
            first = limit;
        }
    }

    void skip(int count) {
        for (int rest = count; rest > 0; ) {
            int step = available(rest);
            advance(step);
            rest -= step;
        }
    }

    /** Skips values, and returns how many of them are {@code value}. */
    int skipCounting(int count, int value) {
        int found = 0;
        for (int rest = count; rest > 0; ) {
            int step = available(rest);
            if (packed) {
                for (int i = 0; i < step; i++) {
                    found += valueAt(bit + (long) i * width) == value ? 1 : 0;
                }
            } else if (repeated == value) {
                found += step;
            }
            advance(step);
            rest -= step;
        }
        return found;
    }

    /** Skips the next values if they are one run of {@code value}; returns whether they were. */
    boolean skipRunOf(int value, int count) {
        boolean isRun = available(count) == count && !packed && repeated == value;
        if (isRun) {
            advance(count);
        }
        return isRun;
    }

    /** How many of the wanted values, at least one, the present run has. */
    private int available(int wanted) {
        while (left == 0) {
            long header = readHeader();
            if ((header & 1) == 1) {
                startPacked(header >>> 1);
            } else {
                startRepeated(header >>> 1);
            }
        }
        return (int) Math.min(left, wanted);
    }

    private void advance(int count) {
        left -= count;
        bit += (long) count * width;
    }

    private long readHeader() {
        long header = 0;
        for (int shift = 0; ; shift += 7) {
            BadPageException.check(next < end && shift < Integer.SIZE, "a page has fewer values than it says");
            byte part = bytes[next++];
            header |= (part & 0x7FL) << shift;
            if (part >= 0) {
                return header;
            }
        }
    }

    private void startPacked(long groups) {
        // Some writers leave out the padding of the last run.
        int length = (int) Math.min(groups * width, end - next);
        packed = true;
        left = width == 0 ? groups * GROUP : (long) length * Byte.SIZE / width;
        bit = (long) next * Byte.SIZE;
        next += length;
    }

    private void startRepeated(long count) {
        int length = (width + 7) / Byte.SIZE;
        BadPageException.check(length <= end - next, "a page ends inside a run");
        long value = Words.partialLongAt(bytes, next, length);
        BadPageException.check(value <= mask, "a run's value is wider than its page says");
        packed = false;
        left = count;
        repeated = (int) value;
        next += length;
    }

    private int valueAt(long place) {
        return (int) ((Words.paddedLongAt(bytes, (int) (place >>> 3)) >>> (place & 7)) & mask);
    }

    /** One load gives at least 57 bits, and so four or two values where they are narrow enough. */
    private void unpack(int[] out, int from, int to) {
        int bits = width;
        int low = (int) mask;
        long place = bit;
        int at = from;
        if (bits <= 14) {
            for (; at < to - 3; at += 4, place += 4L * bits) {
                long word = Words.paddedLongAt(bytes, (int) (place >>> 3)) >>> (place & 7);
                out[at] = (int) word & low;
                out[at + 1] = (int) (word >>> bits) & low;
                out[at + 2] = (int) (word >>> (2 * bits)) & low;
                out[at + 3] = (int) (word >>> (3 * bits)) & low;
            }
        } else if (bits <= 28) {
            for (; at < to - 1; at += 2, place += 2L * bits) {
                long word = Words.paddedLongAt(bytes, (int) (place >>> 3)) >>> (place & 7);
                out[at] = (int) word & low;
                out[at + 1] = (int) (word >>> bits) & low;
            }
        }
        for (; at < to; at++, place += bits) {
            out[at] = valueAt(place);
        }
    }
}
