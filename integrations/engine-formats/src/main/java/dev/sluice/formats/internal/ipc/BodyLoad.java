package dev.sluice.formats.internal.ipc;

import dev.sluice.batch.Batch;
import dev.sluice.batch.Column;
import dev.sluice.formats.internal.storage.SourceMemory;
import java.util.ArrayList;
import java.util.List;
import org.apache.arrow.vector.FieldVector;
import org.jspecify.annotations.Nullable;

/** Reads the wanted columns of one message, one after the other and a step at a time. For one thread at a time. */
final class BodyLoad implements AutoCloseable {
    private final List<StoredVector> wanted;
    private final @Nullable BufferCodec codec;
    private final ColumnImport importer;
    private final SourceMemory memory;
    private final List<Batch> done = new ArrayList<>();
    private @Nullable VectorLoad current;

    /** Takes the columns in the order in which they lie. */
    BodyLoad(List<StoredVector> wanted, @Nullable BufferCodec codec, ColumnImport importer, SourceMemory memory) {
        this.wanted = wanted;
        this.codec = codec;
        this.importer = importer;
        this.memory = memory;
    }

    boolean isComplete() {
        return done.size() == wanted.size();
    }

    /** Does some of what is left, unless bytes or memory are missing, and returns the bytes that it made. */
    long step(MessageCursor input) {
        StoredVector column = wanted.get(done.size());
        try {
            if (current == null) {
                current = new VectorLoad(column, codec, memory);
            }
            if (!current.isComplete()) {
                return current.step(input);
            }
            // The import may copy it.
            if (!memory.mayGrow(current.bytes())) {
                return 0;
            }
            try (FieldVector vector = current.toVector()) {
                done.add(importer.read(column.field(), vector));
            }
            current.close();
            current = null;
            return column.node().getLength();
        } catch (RuntimeException e) {
            throw Faults.in("Arrow field " + column.field().decoded(), e);
        }
    }

    /** A view, which is closed with this unless it is passed on. */
    Column column(int index) {
        return done.get(index).column(0);
    }

    @Override
    public void close() {
        done.forEach(Batch::close);
        if (current != null) {
            current.close();
        }
    }
}
