package dev.sluice.internal.arrow;

import dev.sluice.internal.memory.Buffer;
import dev.sluice.internal.memory.Memory;
import dev.sluice.internal.memory.Pool;
import dev.sluice.internal.vector.BytesBuilder;
import dev.sluice.internal.vector.BytesVector;
import dev.sluice.internal.vector.FlatVector;
import dev.sluice.internal.vector.Utf8;
import dev.sluice.type.Type;
import java.util.List;
import org.apache.arrow.vector.BaseVariableWidthViewVector;
import org.apache.arrow.vector.types.pojo.ArrowType;

/** Imports strings and binary values: the bytes are shared where they lie end to end, and gathered from views. */
final class BytesImport {
    private static final int VIEW_BYTES = 16;
    private static final int MAX_INLINE_BYTES = 12;

    private BytesImport() {}

    static FlatVector read(Run run, ArrowType spelling) {
        try (BytesVector vector =
                run.vector() instanceof BaseVariableWidthViewVector views ? gather(run, views) : share(run, spelling)) {
            int invalid = run.type().kind() == Type.Kind.VARCHAR ? Utf8.firstInvalid(vector) : -1;
            if (invalid >= 0) {
                throw run.malformed(invalid, "is not valid UTF-8");
            }
            return vector.retain();
        }
    }

    private static BytesVector share(Run run, ArrowType spelling) {
        Buffer shared = run.buffers().get(run.vector().getDataBuffer(), 0, "data");
        Extents extents = Extents.of(run, spelling, shared.capacity());
        boolean inReach = extents.last() <= Integer.MAX_VALUE;
        try (Buffer offsets = extents.copy(inReach ? 0 : extents.first());
                Buffer data = inReach ? shared.retain() : copy(run.pool(), shared, extents)) {
            return new BytesVector(run.type(), run.count(), run.retainValidity(), offsets.retain(), data.retain());
        }
    }

    private static Buffer copy(Pool pool, Buffer data, Extents extents) {
        long bytes = extents.last() - extents.first();
        Buffer copy = pool.allocate(bytes);
        Memory.copy(data.address() + extents.first(), copy.address(), bytes);
        return copy;
    }

    private static BytesVector gather(Run run, BaseVariableWidthViewVector source) {
        long views = run.slots(source.getDataBuffer(), VIEW_BYTES, "view");
        List<Buffer> data = source.getDataBuffers().stream()
                .map(foreign -> run.buffers().get(foreign, 0, "data"))
                .toList();
        try (BytesBuilder builder = new BytesBuilder(run.pool(), run.type())) {
            builder.expect(run.count());
            for (int row = 0; row < run.count(); row++) {
                long view = views + (long) VIEW_BYTES * row;
                int length = Memory.intAt(view, 0);
                if (run.isNull(row)) {
                    builder.appendNull();
                } else if (length >= 0 && length <= MAX_INLINE_BYTES) {
                    builder.appendBytes(view + Integer.BYTES, length);
                } else {
                    int index = Memory.intAt(view, 2);
                    int offset = Memory.intAt(view, 3);
                    if ((length | index | offset) < 0
                            || index >= data.size()
                            || (long) offset + length > data.get(index).capacity()) {
                        throw run.malformed(row, "is a view that points outside the data buffers");
                    }
                    builder.appendBytes(data.get(index).address() + offset, length);
                }
            }
            return (BytesVector) builder.build();
        }
    }
}
