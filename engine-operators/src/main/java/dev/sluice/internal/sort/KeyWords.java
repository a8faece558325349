package dev.sluice.internal.sort;

import static dev.sluice.internal.vector.StoredRows.PAGE_MASK;

import dev.sluice.expression.SortKey;
import dev.sluice.internal.memory.Memory;
import dev.sluice.internal.vector.Bits;
import dev.sluice.internal.vector.BytesVector;
import dev.sluice.internal.vector.Decoded;
import dev.sluice.internal.vector.FixedVector;
import dev.sluice.internal.vector.FlatVector;
import dev.sluice.internal.vector.Int128;
import dev.sluice.internal.vector.Layout;
import dev.sluice.internal.vector.Ordering;
import dev.sluice.internal.vector.Rows;
import dev.sluice.internal.vector.StoredColumn;
import dev.sluice.type.Type;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The normalized form of one sort key: each value is a sequence of words that order, as signed numbers, as the values
 * do, with direction and nulls included. Immutable.
 *
 * <p>The first word settles nearly every order. Values that share a word go on to the same {@link #nextDepth}, so later
 * words are only ever made for ties. A string gives seven bytes to a word. A number gives itself, clamped to 64 bits;
 * a null takes the lowest or highest word, and only a tie there asks which is null and what was clamped.
 */
public final class KeyWords {
    /** The depth after a value's last word. */
    static final int END = -1;

    // The depths of a fixed-width value. That of a string is an offset into it.
    private static final int FIRST = 0;
    private static final int NULLNESS = 1;
    private static final int HIGH = 2;
    private static final int LOW = 3;

    private static final int STRING_BYTES = 7;

    /** The last byte of a string's word is one more than the bytes that it holds, or this if more follow. */
    private static final int CONTINUES = STRING_BYTES + 2;

    private final Layout layout;
    private final long direction;
    private final long nullWord;

    public KeyWords(Type type, SortKey key) {
        this.layout = Layout.of(type);
        this.direction = key.isDescending() ? -1 : 0;
        this.nullWord = key.isNullsFirst() ? Long.MIN_VALUE : Long.MAX_VALUE;
    }

    /** Where to look next among values that all have {@code word} at {@code depth}; {@link #END} if they are equal. */
    int nextDepth(int depth, long word) {
        if (layout == Layout.BYTES) {
            return (byte) (word ^ direction) == CONTINUES ? depth + STRING_BYTES : END;
        }
        boolean extreme = word == Long.MIN_VALUE || word == Long.MAX_VALUE;
        return switch (depth) {
            case FIRST -> extreme ? NULLNESS : layout == Layout.INTERVAL ? LOW : END;
            case NULLNESS -> !extreme && layout == Layout.WIDE_DECIMAL ? HIGH : END;
            case HIGH -> LOW;
            default -> END;
        };
    }

    /** Sets {@code words[i]} to the word at {@code depth} of the stored row {@code ids[i]}, for a run of indices. */
    void load(StoredColumn column, int depth, int[] ids, int from, int to, long[] words) {
        if (layout == Layout.BYTES) {
            for (int i = from; i < to; i++) {
                words[i] = stringWord((BytesVector) column.pageOf(ids[i]), ids[i] & PAGE_MASK, depth);
            }
        } else if (layout == Layout.LONG && depth == FIRST) {
            column.readLongs(ids, from, to, words);
        } else {
            for (int i = from; i < to; i++) {
                words[i] = fixedWord((FixedVector) column.pageOf(ids[i]), ids[i] & PAGE_MASK, depth);
            }
        }
        if (direction != 0) {
            invert(words, from, to);
        }
        for (int i = from; column.mayHaveNulls() && i < to; i++) {
            words[i] = column.isNull(ids[i]) ? nullWord : words[i];
        }
    }

    /** Sets {@code words} to the first word of each value. Lists and structs all get the same one. */
    public void firstWords(Decoded values, long[] words) {
        FlatVector base = values.base();
        int[] positions = values.positions();
        int count = values.count();
        if (base instanceof BytesVector strings) {
            for (int i = 0; i < count; i++) {
                words[i] = stringWord(strings, positions[i], 0);
            }
        } else if (base instanceof FixedVector fixed) {
            firstFixedWords(fixed, positions, count, words);
        } else {
            Arrays.fill(words, 0, count, 0);
        }
        if (direction != 0) {
            invert(words, 0, count);
        }
        if (base.mayHaveNulls() && Rows.isDense(positions)) {
            markNulls(base.validity(), count, words);
        } else {
            markNulls(values.nulls(), count, words);
        }
    }

    private static void invert(long[] words, int from, int to) {
        for (int i = from; i < to; i++) {
            words[i] = ~words[i];
        }
    }

    /** Visits only the clear bits of a validity bitmap. */
    private void markNulls(long validity, int count, long[] words) {
        for (int first = 0; first < count; first += Long.SIZE) {
            int rows = Math.min(Long.SIZE, count - first);
            long valid = Memory.getPartialLong(validity + first / Byte.SIZE, Bits.bytesFor(rows));
            for (long nulls = ~valid & (-1L >>> -rows); nulls != 0; nulls &= nulls - 1) {
                words[first + Long.numberOfTrailingZeros(nulls)] = nullWord;
            }
        }
    }

    private void markNulls(boolean @Nullable [] nulls, int count, long[] words) {
        for (int i = 0; nulls != null && i < count; i++) {
            words[i] = nulls[i] ? nullWord : words[i];
        }
    }

    private void firstFixedWords(FixedVector vector, int[] positions, int count, long[] words) {
        if (layout == Layout.LONG || (layout == Layout.WIDE_DECIMAL && !vector.isWide())) {
            vector.readLongs(positions, count, words);
            return;
        }
        for (int i = 0; i < count; i++) {
            words[i] = fixedWord(vector, positions[i], FIRST);
        }
    }

    private long fixedWord(FixedVector vector, int position, int depth) {
        if (depth == NULLNESS) {
            return 0;
        }
        if (layout == Layout.DOUBLE) {
            return Ordering.key(vector.doubleAt(position));
        }
        long high = vector.highAt(position);
        long low = vector.longAt(position);
        if (layout == Layout.INTERVAL) {
            return depth == FIRST ? Ordering.intervalDays(high, low) : Ordering.intervalMicros(high);
        }
        return switch (depth) {
            case FIRST -> Int128.fitsLong(high, low) ? low : high < 0 ? Long.MIN_VALUE : Long.MAX_VALUE;
            case HIGH -> high;
            default -> low ^ Long.MIN_VALUE;
        };
    }

    /** Its last byte is never 0 or 255, so it differs from a null's word. */
    private static long stringWord(BytesVector strings, int position, int offset) {
        int left = strings.lengthAt(position) - offset;
        long bytes = Memory.getPartialLong(strings.addressAt(position) + offset, Math.min(left, STRING_BYTES));
        return (Long.reverseBytes(bytes) | Math.min(left + 1, CONTINUES)) ^ Long.MIN_VALUE;
    }
}
