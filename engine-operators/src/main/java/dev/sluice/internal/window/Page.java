package dev.sluice.internal.window;

import dev.sluice.internal.memory.Pool;
import dev.sluice.internal.spill.BlockFile;
import dev.sluice.internal.vector.Block;
import dev.sluice.internal.vector.FlatVector;
import dev.sluice.type.RowType;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The values of some consecutive rows of a {@link PagedColumn}: in memory, in a spill file, or both. One thread. */
final class Page implements AutoCloseable {
    final int first;

    /** The row after the last. */
    final int end;

    private final long bytes;
    private @Nullable FlatVector values;
    private @Nullable BlockFile file;
    private int indexInFile;

    /** Takes over the values. */
    Page(int first, FlatVector values) {
        this.first = first;
        this.end = first + values.size();
        this.bytes = Math.max(1, values.bytes());
        this.values = values;
    }

    long bytes() {
        return bytes;
    }

    boolean isInMemory() {
        return values != null;
    }

    /** Borrowed. */
    FlatVector values() {
        return Objects.requireNonNull(values, "the page is not in memory");
    }

    /** Moves the values to a file, whose one column {@code type} describes. */
    void write(BlockFile target, RowType type, Pool pool) {
        int index = target.blockCount();
        try (Block block = Block.make(type, end - first, column -> values().retain())) {
            target.append(block, pool);
        }
        file = target;
        indexInFile = index;
        close();
    }

    void read(Pool pool) {
        try (Block block = Objects.requireNonNull(file).read(indexInFile, pool)) {
            values = block.column(0).base().retain();
        }
    }

    /** Frees the memory. A page that was written can be read again. */
    @Override
    public void close() {
        if (values != null) {
            values.close();
            values = null;
        }
    }
}
