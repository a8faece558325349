package dev.sluice.internal.group;

import dev.sluice.internal.memory.Memory;
import dev.sluice.internal.vector.BytesBuilder;
import dev.sluice.internal.vector.BytesVector;
import dev.sluice.internal.vector.Decoded;
import dev.sluice.internal.vector.Layout;
import dev.sluice.internal.vector.Vector;
import dev.sluice.internal.vector.VectorBuilder;
import dev.sluice.type.Type;
import org.jspecify.annotations.Nullable;

/**
 * Some rows of a column as runs of bytes that compare as the values do: strings as they lie, and other types through a
 * {@link ValueCodec}. The runs are valid until the next {@link #load}, while the vector is open. One thread.
 */
public final class ByteValues {
    /** The length of a null. */
    public static final int NULL = -1;

    private final Decoded decoded = new Decoded();
    private final NullRows nulls = new NullRows();
    private final @Nullable ValueCodec codec;
    private long[] addresses = {};
    private int[] lengths = {};
    private int[] sizes = {};
    private long end;

    public ByteValues(GroupMemory memory, Type type) {
        this.codec = Layout.of(type) == Layout.BYTES ? null : new ValueCodec(memory.pool(), type);
        if (codec != null) {
            memory.onClose(codec::close);
        }
    }

    public void load(Vector vector, int[] rows, int count) {
        if (lengths.length < count) {
            addresses = new long[count];
            lengths = new int[count];
            sizes = codec == null ? lengths : new int[count];
        }
        int[] positions = decoded.set(vector, rows, count).positions();
        if (codec != null) {
            codec.encode(decoded, addresses, lengths, sizes);
        } else {
            locate((BytesVector) decoded.base(), positions, count);
        }
        nulls.find(decoded);
        nulls.replace(lengths, NULL);
    }

    /** Up to where it is safe to read on from any value, if that is known; else 0. */
    long end() {
        return end;
    }

    public long address(int index) {
        return addresses[index];
    }

    /** How many bytes take part in comparisons, or {@link #NULL}. */
    public int length(int index) {
        return lengths[index];
    }

    /** How many bytes to keep in order to {@link #restore} the value. */
    public int size(int index) {
        return Math.max(0, sizes[index]);
    }

    /** Appends the value whose bytes were kept at {@code address}. */
    public void restore(long address, int length, VectorBuilder builder) {
        if (length == NULL) {
            builder.appendNull();
        } else if (codec != null) {
            codec.decode(address, length, builder);
        } else {
            ((BytesBuilder) builder).appendBytes(address, length);
        }
    }

    private void locate(BytesVector strings, int[] positions, int count) {
        long offsets = strings.offsets();
        long data = strings.data();
        for (int i = 0; i < count; i++) {
            int start = Memory.intAt(offsets, positions[i]);
            addresses[i] = data + start;
            lengths[i] = Memory.intAt(offsets, positions[i] + 1) - start;
        }
        end = strings.addressAt(strings.size());
    }
}
