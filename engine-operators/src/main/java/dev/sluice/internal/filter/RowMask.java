package dev.sluice.internal.filter;

import dev.sluice.internal.memory.Memory;
import dev.sluice.internal.vector.FlatVector;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

/**
 * The rows of a batch that are still wanted, as a bit for each. While many are, it is cheaper to test every row, eight
 * at a time, than to pick out those that are left. One thread.
 */
public final class RowMask {
    private static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    /** Rows are listed this many at a time, wanted or not, so that the loop's end is seldom mispredicted. */
    private static final int STRIDE = 4;

    /** A pass over a column costs about as much as picking out one row for this many bytes of it. */
    private static final int BYTES_PER_PICKED_ROW = 16;

    private byte[] octets = {};
    private int octetCount;
    private int count;

    /** Whether a batch can have a mask: its rows must come in eights. */
    public static boolean suits(int rowCount) {
        return rowCount % Byte.SIZE == 0;
    }

    /** Starts a batch, with every row wanted. */
    public void reset(int rowCount) {
        octetCount = rowCount / Byte.SIZE;
        count = rowCount;
        int padded = (octetCount + Long.BYTES - 1) & -Long.BYTES;
        octets = octets.length < padded ? new byte[padded] : octets;
        Arrays.fill(octets, 0, octetCount, (byte) -1);
        Arrays.fill(octets, octetCount, padded, (byte) 0);
    }

    /** How many rows are wanted. */
    public int count() {
        if (count < 0) {
            int bits = 0;
            for (int at = 0; at < octetCount; at += Long.BYTES) {
                bits += Long.bitCount((long) WORDS.get(octets, at));
            }
            count = bits;
        }
        return count;
    }

    /** The length that {@link #list} needs of its array. */
    public static int roomFor(int rowCount) {
        return rowCount + STRIDE;
    }

    /** Writes the wanted rows in order, and perhaps some numbers after them. */
    public void list(int[] out) {
        int listed = 0;
        for (int at = 0; at < octetCount; at += Long.BYTES) {
            long word = (long) WORDS.get(octets, at);
            int first = at * Byte.SIZE;
            int next = listed;
            listed += Long.bitCount(word);
            do {
                out[next] = first + Long.numberOfTrailingZeros(word);
                word &= word - 1;
                out[next + 1] = first + Long.numberOfTrailingZeros(word);
                word &= word - 1;
                out[next + 2] = first + Long.numberOfTrailingZeros(word);
                word &= word - 1;
                out[next + 3] = first + Long.numberOfTrailingZeros(word);
                word &= word - 1;
                next += STRIDE;
            } while (word != 0);
        }
    }

    /** Whether reading so many bytes of every row is cheaper than picking out the wanted rows. */
    boolean isWorthReading(int bytesPerRow) {
        return (long) count() * BYTES_PER_PICKED_ROW >= (long) octetCount * Byte.SIZE * bytesPerRow;
    }

    /** A byte for each eight rows, lowest bit first, in which the caller clears bits. */
    byte[] edit() {
        count = -1;
        return octets;
    }

    void dropAll() {
        Arrays.fill(edit(), (byte) 0);
    }

    void dropNulls(FlatVector values) {
        if (values.mayHaveNulls()) {
            long validity = values.validity();
            byte[] wanted = edit();
            for (int i = 0; i < octetCount; i++) {
                wanted[i] &= Memory.byteAt(validity, i);
            }
        }
    }
}
