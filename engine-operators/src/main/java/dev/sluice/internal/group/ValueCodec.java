package dev.sluice.internal.group;

import static dev.sluice.error.ErrorCode.LIMIT_EXCEEDED;

import dev.sluice.error.SluiceException;
import dev.sluice.internal.memory.GrowingBuffer;
import dev.sluice.internal.memory.Memory;
import dev.sluice.internal.memory.Pool;
import dev.sluice.internal.vector.ArrayBuilder;
import dev.sluice.internal.vector.ArrayVector;
import dev.sluice.internal.vector.BytesBuilder;
import dev.sluice.internal.vector.BytesVector;
import dev.sluice.internal.vector.Decoded;
import dev.sluice.internal.vector.FixedBuilder;
import dev.sluice.internal.vector.FixedVector;
import dev.sluice.internal.vector.FlatVector;
import dev.sluice.internal.vector.Layout;
import dev.sluice.internal.vector.Ordering;
import dev.sluice.internal.vector.RowBuilder;
import dev.sluice.internal.vector.RowVector;
import dev.sluice.internal.vector.VectorBuilder;
import dev.sluice.type.Type;

/**
 * Writes values of any type as bytes whose unsigned order is that of {@link Ordering}, and reads them back.
 *
 * <p>Equal intervals can be spelled differently, as 1 month and 30 days are. A value that holds intervals is therefore
 * written twice: first to be compared, and then as it was spelled. One thread.
 */
final class ValueCodec implements AutoCloseable {
    // In rising order: a list that has ended comes before one that goes on, and a null after every value.
    private static final byte END = 0;
    private static final byte VALUE = 1;
    private static final byte NULL = 2;

    private final GrowingBuffer output;
    private final boolean writesTwice;
    private long written;
    private long cursor;

    ValueCodec(Pool pool, Type type) {
        this.output = new GrowingBuffer(pool);
        this.writesTwice = holdsIntervals(type);
    }

    /** Sets where each value lies, how many of its bytes compare, and how many it has. */
    void encode(Decoded values, long[] addresses, int[] lengths, int[] sizes) {
        written = 0;
        for (int i = 0; i < values.count(); i++) {
            addresses[i] = written;
            write(values.base(), values.positions()[i], false);
            lengths[i] = writtenSince(addresses[i]);
            if (writesTwice) {
                write(values.base(), values.positions()[i], true);
            }
            sizes[i] = writtenSince(addresses[i]);
        }
        for (int i = 0; i < values.count(); i++) {
            addresses[i] += output.address();
        }
    }

    void decode(long address, int length, VectorBuilder builder) {
        cursor = writesTwice ? address + length : address;
        read(builder);
    }

    @Override
    public void close() {
        output.close();
    }

    private static boolean holdsIntervals(Type type) {
        return switch (Layout.of(type)) {
            case INTERVAL -> true;
            case ARRAY -> holdsIntervals(type.element());
            case ROW -> type.fields().types().stream().anyMatch(ValueCodec::holdsIntervals);
            default -> false;
        };
    }

    private int writtenSince(long start) {
        if (written - start > Integer.MAX_VALUE) {
            throw new SluiceException(LIMIT_EXCEEDED, "a nested value that is grouped or compared takes over 2 GiB");
        }
        return (int) (written - start);
    }

    private void write(FlatVector vector, int position, boolean asSpelled) {
        if (vector.isNull(position)) {
            writeByte(NULL);
            return;
        }
        writeByte(VALUE);
        if (vector instanceof FixedVector fixed) {
            writeFixed(fixed, position, asSpelled);
        } else if (vector instanceof BytesVector strings) {
            for (int at = 0; at < strings.lengthAt(position); at++) {
                writeByte(VALUE);
                writeByte(Memory.byteAt(strings.addressAt(position), at));
            }
            writeByte(END);
        } else if (vector instanceof ArrayVector lists) {
            for (int at = lists.startAt(position); at < lists.startAt(position + 1); at++) {
                write(lists.elements(), at, asSpelled);
            }
            writeByte(END);
        } else {
            for (FlatVector field : ((RowVector) vector).fields()) {
                write(field, position, asSpelled);
            }
        }
    }

    private void writeFixed(FixedVector vector, int position, boolean asSpelled) {
        Layout layout = Layout.of(vector.type());
        long high = vector.highAt(position);
        long low = vector.longAt(position);
        if (layout == Layout.LONG) {
            writeSigned(low);
        } else if (layout == Layout.DOUBLE) {
            writeSigned(Ordering.key(vector.doubleAt(position)));
        } else if (layout == Layout.INTERVAL && !asSpelled) {
            writeSigned(Ordering.intervalDays(high, low));
            writeSigned(Ordering.intervalMicros(high));
        } else {
            writeSigned(high);
            writeSigned(low ^ Long.MIN_VALUE);
        }
    }

    private void read(VectorBuilder builder) {
        if (readByte() == NULL) {
            builder.appendNull();
        } else if (builder instanceof FixedBuilder fixed) {
            switch (Layout.of(builder.type())) {
                case LONG -> fixed.appendLong(readSigned());
                case DOUBLE -> fixed.appendDouble(Ordering.fromKey(readSigned()));
                default -> fixed.appendWide(readSigned(), readSigned() ^ Long.MIN_VALUE);
            }
        } else if (builder instanceof BytesBuilder strings) {
            readString(strings);
        } else if (builder instanceof ArrayBuilder lists) {
            while (Memory.getByte(cursor) != END) {
                read(lists.elements());
            }
            cursor++;
            lists.endList();
        } else {
            RowBuilder structs = (RowBuilder) builder;
            for (int field = 0; field < builder.type().fields().size(); field++) {
                read(structs.field(field));
            }
            structs.endRow();
        }
    }

    private void readString(BytesBuilder builder) {
        int length = 0;
        while (Memory.getByte(cursor + 2L * length) != END) {
            length++;
        }
        long target = builder.appendUnwritten(length);
        while (readByte() != END) {
            Memory.putByte(target++, readByte());
        }
    }

    private void writeByte(byte value) {
        Memory.putByte(output.ensure(written + 1) + written, value);
        written++;
    }

    private void writeSigned(long word) {
        Memory.putLong(output.ensure(written + Long.BYTES) + written, Long.reverseBytes(word ^ Long.MIN_VALUE));
        written += Long.BYTES;
    }

    private byte readByte() {
        return Memory.getByte(cursor++);
    }

    private long readSigned() {
        cursor += Long.BYTES;
        return Long.reverseBytes(Memory.getLong(cursor - Long.BYTES)) ^ Long.MIN_VALUE;
    }
}
