package dev.sluice.internal.vector;

import dev.sluice.internal.memory.Memory;
import dev.sluice.internal.memory.Pool;
import dev.sluice.type.Type;

/**
 * Values given as codes into a dictionary, which many batches may share.
 *
 * <p>The codes are 1, 2 or 4 bytes wide, in the engine's own memory, never null and always in range: a null row points
 * at a null entry. Entries need be neither distinct nor used.
 */
public final class DictionaryVector extends Vector {
    private final FixedVector codes;
    private final FlatVector dictionary;

    public DictionaryVector(FixedVector codes, FlatVector dictionary) {
        super(dictionary.type(), codes.size());
        this.codes = codes;
        this.dictionary = dictionary;
    }

    /** Room for {@code count} codes of the least width that holds {@code maxCode}. */
    public static FixedVector allocateCodes(Pool pool, int maxCode, int count) {
        int width = maxCode <= Byte.MAX_VALUE ? Byte.BYTES : maxCode <= Short.MAX_VALUE ? Short.BYTES : Integer.BYTES;
        return FixedVector.allocate(pool, Type.INTEGER, width, null, count);
    }

    /** Borrowed. */
    public FixedVector codes() {
        return codes;
    }

    @Override
    public FlatVector base() {
        return dictionary;
    }

    @Override
    public int position(int row) {
        return (int) codes.longAt(row);
    }

    @Override
    public int[] positions(int[] rows, int count, Scratch scratch) {
        int[] out = scratch.ints(count);
        long address = codes.address();
        switch (codes.width()) {
            case 1 -> {
                for (int i = 0; i < count; i++) {
                    out[i] = Memory.byteAt(address, rows[i]);
                }
            }
            case 2 -> {
                for (int i = 0; i < count; i++) {
                    out[i] = Memory.shortAt(address, rows[i]);
                }
            }
            default -> {
                for (int i = 0; i < count; i++) {
                    out[i] = Memory.intAt(address, rows[i]);
                }
            }
        }
        return out;
    }

    @Override
    protected void free() {
        codes.close();
        dictionary.close();
    }
}
