package dev.sluice.formats.internal.parquet.read;

import dev.sluice.formats.internal.parquet.layout.Field;

/**
 * Values as a file stores them, on the heap: a dictionary, or a column of one batch. Booleans and numbers are words, floats
 * among them by their bits; all else is bytes. Decoders append to the arrays directly.
 */
final class Values {
    final boolean areWords;
    long[] words = {};
    byte[] bytes = {};
    int[] offsets = {0};
    int count;

    private final Scratch scratch;

    Values(Field.Leaf leaf, Scratch scratch) {
        this.scratch = scratch;
        this.areWords = switch (leaf.physical()) {
            case BOOLEAN, INT32, INT64, FLOAT, DOUBLE -> true;
            case INT96, BYTE_ARRAY, FIXED_LEN_BYTE_ARRAY -> false;
        };
    }

    /** Makes room for more values, apart from their bytes. */
    void expect(int more) {
        if (areWords) {
            words = scratch.fit(words, (long) count + more);
        } else {
            offsets = scratch.fit(offsets, count + 1L + more);
        }
    }

    /** Appends a value that was {@linkplain #expect expected}. */
    void add(byte[] source, int at, int length) {
        int start = offsets[count];
        if (length > bytes.length - start) {
            bytes = scratch.fit(bytes, (long) start + length);
        }
        System.arraycopy(source, at, bytes, start, length);
        offsets[++count] = start + length;
    }

    /** Appends the values of {@code source} at these positions. */
    void gather(Values source, int[] positions, int more) {
        expect(more);
        if (areWords) {
            long[] from = source.words;
            long[] to = words;
            for (int i = 0, at = count; i < more; i++) {
                to[at + i] = from[positions[i]];
            }
            count += more;
        } else {
            for (int i = 0; i < more; i++) {
                add(source.bytes, source.offsets[positions[i]], source.length(positions[i]));
            }
        }
    }

    /** Keeps only the values at these positions, which rise. */
    void keep(int[] positions, int kept) {
        // A value is read before any that could overwrite it is written.
        count = 0;
        gather(this, positions, kept);
    }

    /** Moves the values apart, so that each null has a slot too, which is zero or empty. */
    void spread(boolean[] nulls, int slots) {
        expect(slots - count);
        for (int slot = slots - 1, value = count; slot >= value; slot--) {
            if (areWords) {
                words[slot] = nulls[slot] ? 0 : words[--value];
            } else {
                offsets[slot + 1] = offsets[nulls[slot] ? value : value--];
            }
        }
        count = slots;
    }

    int length(int position) {
        return offsets[position + 1] - offsets[position];
    }

    long size() {
        return areWords ? (long) Long.BYTES * count : (long) Integer.BYTES * count + offsets[count];
    }
}
