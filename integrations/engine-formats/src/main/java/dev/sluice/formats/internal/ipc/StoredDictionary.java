package dev.sluice.formats.internal.ipc;

import static dev.sluice.formats.internal.ipc.Faults.malformed;

import dev.sluice.batch.ArrowSchemas;
import dev.sluice.batch.Batch;
import dev.sluice.batch.Column;
import dev.sluice.memory.MemoryPool;
import dev.sluice.type.RowType;
import dev.sluice.type.Type;
import java.util.ArrayList;
import java.util.List;
import org.apache.arrow.vector.BaseIntVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.util.VectorSchemaRootAppender;
import org.jspecify.annotations.Nullable;

/**
 * The entries of one dictionary so far. Each part has passed the engine's import, so only checked values in one spelling
 * are ever joined. For one thread at a time.
 */
final class StoredDictionary implements AutoCloseable {
    private final RowType type;
    private final MemoryPool memory;
    private final ChargedAllocations exportCharges;
    private final List<Batch> parts = new ArrayList<>();
    private @Nullable Batch entriesAndNull;
    private @Nullable VectorSchemaRoot exported;

    StoredDictionary(Type type, MemoryPool memory) {
        this.type = RowType.of("entries", type);
        this.memory = memory;
        this.exportCharges = new ChargedAllocations(memory);
    }

    /** Takes over the column. */
    void append(Column entries) {
        dropDerived();
        parts.add(Batch.of(type, entries.size(), List.of(entries)));
    }

    /** A column that shares the entries with all others made since they last changed. */
    Column decode(FieldVector indices) {
        int size = entries().rowCount();
        int[] codes = new int[indices.getValueCount()];
        boolean anyNull = false;
        for (int row = 0; row < codes.length; row++) {
            if (indices.isNull(row)) {
                anyNull = true;
                codes[row] = size;
                continue;
            }
            long index = ((BaseIntVector) indices).getValueAsLong(row);
            if (index < 0 || index >= size) {
                throw malformed("value " + row + " is index " + index + " into a dictionary of " + size);
            }
            codes[row] = (int) index;
        }
        return Column.dictionary(memory, (anyNull ? entriesAndNull() : entries()).column(0), codes, null, codes.length);
    }

    /** Borrowed, until the next {@link #append}. */
    FieldVector vector() {
        if (exported == null) {
            exported = entries().toArrow(exportCharges.allocator());
        }
        return exported.getVector(0);
    }

    @Override
    public void close() {
        dropDerived();
        parts.forEach(Batch::close);
    }

    private Batch entries() {
        if (parts.size() != 1) {
            Batch whole = concatenate(parts);
            parts.forEach(Batch::close);
            parts.clear();
            parts.add(whole);
        }
        return parts.get(0);
    }

    private Batch entriesAndNull() {
        if (entriesAndNull == null) {
            try (Batch oneNull = Batch.of(type, 1, List.of(Column.constant(memory, type.type(0), null, 1)))) {
                entriesAndNull = concatenate(List.of(entries(), oneNull));
            }
        }
        return entriesAndNull;
    }

    private Batch concatenate(List<Batch> batches) {
        try (ChargedAllocations allocations = new ChargedAllocations(memory);
                VectorSchemaRoot whole = VectorSchemaRoot.create(ArrowSchemas.schema(type), allocations.allocator())) {
            whole.getVector(0).setInitialCapacity(1);
            whole.allocateNew();
            for (Batch batch : batches) {
                try (VectorSchemaRoot part = batch.toArrow(allocations.allocator())) {
                    VectorSchemaRootAppender.append(false, whole, part);
                }
            }
            return Batch.fromArrow(memory, whole);
        }
    }

    private void dropDerived() {
        if (entriesAndNull != null) {
            entriesAndNull.close();
            entriesAndNull = null;
        }
        if (exported != null) {
            exported.close();
            exported = null;
        }
        exportCharges.close();
    }
}
