package dev.sluice.internal.join.spill;

import dev.sluice.internal.memory.Pool;
import dev.sluice.internal.operator.BlockSlicer;
import dev.sluice.internal.spill.BlockFile;
import dev.sluice.internal.vector.Block;
import dev.sluice.operator.OperatorContext;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Rows that a probe has made and not yet given: a block in memory, and what it made while it spilled. One thread. */
public final class Backlog implements AutoCloseable {
    private final OperatorContext context;
    private final BlockSlicer slicer;
    private @Nullable BlockFile file;
    private int nextBlock;

    public Backlog(OperatorContext context) {
        this.context = context;
        this.slicer = new BlockSlicer(context.task());
    }

    public boolean isEmpty() {
        return file == null && slicer.isEmpty();
    }

    /** Takes over a block of any size, if there is one, and hands over its first batch. This must be empty. */
    public @Nullable Block startOn(@Nullable Block rows) {
        if (rows == null) {
            return null;
        }
        slicer.set(rows);
        return slicer.next();
    }

    /** Takes over a batch, if there is one, and keeps it on disk. */
    public void write(@Nullable Block rows) {
        if (rows != null) {
            try (rows) {
                file = file != null ? file : BlockFile.of(context.newSpillFile(rows.type()));
                file.append(rows, Pool.of(context.memory()));
            }
        }
    }

    /** Hands over a batch; this must not be empty. */
    public Block next() {
        if (slicer.isEmpty()) {
            BlockFile blocks = Objects.requireNonNull(file);
            slicer.set(blocks.read(nextBlock++, Pool.of(context.memory())));
            if (nextBlock == blocks.blockCount()) {
                closeFile();
            }
        }
        return slicer.next();
    }

    @Override
    public void close() {
        slicer.close();
        closeFile();
    }

    private void closeFile() {
        if (file != null) {
            file.close();
            file = null;
            nextBlock = 0;
        }
    }
}
