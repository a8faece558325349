package dev.sluice.internal.sort;

import dev.sluice.internal.memory.Memory;
import dev.sluice.internal.memory.Pool;
import dev.sluice.internal.vector.ArrayVector;
import dev.sluice.internal.vector.BytesBuilder;
import dev.sluice.internal.vector.BytesVector;
import dev.sluice.internal.vector.FixedVector;
import dev.sluice.internal.vector.FlatVector;
import dev.sluice.internal.vector.Layout;
import dev.sluice.internal.vector.Ordering;
import dev.sluice.internal.vector.RowVector;
import dev.sluice.internal.vector.Vector;
import dev.sluice.type.Type;
import java.io.ByteArrayOutputStream;

/** Spells lists, maps and structs as bytes that order as {@link Ordering} orders the values, to be sorted as strings. */
final class NestedKeys {
    // What may come next, in rising order.
    private static final int END = 0;
    private static final int VALUE = 1;
    private static final int NULL = 2;

    private final ByteArrayOutputStream out = new ByteArrayOutputStream();

    private NestedKeys() {}

    static boolean isNested(Type type) {
        Layout layout = Layout.of(type);
        return layout == Layout.ARRAY || layout == Layout.ROW;
    }

    /** A binary vector that is null where {@code values} is. */
    static FlatVector encode(Pool pool, Vector values) {
        NestedKeys key = new NestedKeys();
        try (BytesBuilder keys = new BytesBuilder(pool, Type.BINARY)) {
            for (int row = 0; row < values.size(); row++) {
                if (values.base().isNull(values.position(row))) {
                    keys.appendNull();
                } else {
                    key.out.reset();
                    key.writeValue(values.base(), values.position(row));
                    keys.appendBytes(key.out.toByteArray(), 0, key.out.size());
                }
            }
            return keys.build();
        }
    }

    private void writeNullable(FlatVector vector, int position) {
        if (vector.isNull(position)) {
            out.write(NULL);
        } else {
            out.write(VALUE);
            writeValue(vector, position);
        }
    }

    private void writeValue(FlatVector vector, int position) {
        if (vector instanceof FixedVector fixed) {
            writeFixed(fixed, position);
        } else if (vector instanceof BytesVector strings) {
            writeString(strings.addressAt(position), strings.lengthAt(position));
        } else if (vector instanceof ArrayVector lists) {
            for (int at = lists.startAt(position), end = lists.startAt(position + 1); at < end; at++) {
                writeNullable(lists.elements(), at);
            }
            out.write(END);
        } else {
            ((RowVector) vector).fields().forEach(field -> writeNullable(field, position));
        }
    }

    private void writeFixed(FixedVector vector, int position) {
        long high = vector.highAt(position);
        long low = vector.longAt(position);
        switch (Layout.of(vector.type())) {
            case DOUBLE -> writeSigned(Ordering.key(vector.doubleAt(position)));
            case WIDE_DECIMAL -> {
                writeSigned(high);
                writeSigned(low ^ Long.MIN_VALUE);
            }
            case INTERVAL -> {
                writeSigned(Ordering.intervalDays(high, low));
                writeSigned(Ordering.intervalMicros(high));
            }
            default -> writeSigned(low);
        }
    }

    private void writeSigned(long word) {
        for (int shift = Long.SIZE - Byte.SIZE; shift >= 0; shift -= Byte.SIZE) {
            out.write((int) ((word ^ Long.MIN_VALUE) >>> shift));
        }
    }

    /** A zero byte is followed by a mark that says whether it belongs to the string or ends it. */
    private void writeString(long address, int length) {
        for (int i = 0; i < length; i++) {
            byte next = Memory.byteAt(address, i);
            out.write(next);
            if (next == 0) {
                out.write(VALUE);
            }
        }
        out.write(0);
        out.write(END);
    }
}
