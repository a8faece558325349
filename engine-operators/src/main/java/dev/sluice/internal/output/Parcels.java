package dev.sluice.internal.output;

import static java.util.Objects.requireNonNull;

import dev.sluice.internal.exchange.ExchangeBudget;
import dev.sluice.internal.memory.Pool;
import dev.sluice.internal.spill.BlockFile;
import dev.sluice.internal.vector.Block;
import dev.sluice.operator.OperatorContext;
import dev.sluice.type.RowType;
import java.util.LinkedHashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The blocks of an output buffer, each in memory or in a spill file. The buffer's lock guards it. */
final class Parcels {
    private static final long STEP_BYTES = 256 << 10;
    private static final int STEP_PARCELS = 64;

    /** A file frees its disk only as a whole, so a long stream passes through many. */
    private static final long FILE_BYTES = 1 << 20;

    private final Pool pool;
    private final Set<Parcel> inMemory = new LinkedHashSet<>();
    private long bytes;
    private long bytesInMemory;

    private @Nullable ParcelFile newestFile;

    Parcels(Pool pool) {
        this.pool = pool;
    }

    /** Of all open parcels, wherever they are. */
    long bytes() {
        return bytes;
    }

    long bytesInMemory() {
        return bytesInMemory;
    }

    /** Takes over the block. */
    Parcel add(Block rows) {
        Parcel parcel = new Parcel(rows);
        inMemory.add(parcel);
        bytes += parcel.bytes;
        bytesInMemory += parcel.bytes;
        return parcel;
    }

    /** Moves some parcels to disk, and returns whether any are left in memory. */
    boolean spill(OperatorContext spiller) {
        long target = bytesInMemory - STEP_BYTES;
        for (int i = 0; i < STEP_PARCELS && bytesInMemory > target && !inMemory.isEmpty(); i++) {
            inMemory.iterator().next().spill(spiller);
        }
        return !inMemory.isEmpty();
    }

    private ParcelFile fileWithRoom(OperatorContext spiller, RowType type) {
        if (newestFile == null || newestFile.parcels == 0 || newestFile.blocks.bytes() >= FILE_BYTES) {
            newestFile = new ParcelFile(BlockFile.of(spiller.newSpillFile(type)));
        }
        return newestFile;
    }

    /** Open while any parcel is in it. */
    private static final class ParcelFile {
        final BlockFile blocks;
        int parcels;

        ParcelFile(BlockFile blocks) {
            this.blocks = blocks;
        }
    }

    final class Parcel implements AutoCloseable {
        final int rowCount;
        final long bytes;
        private @Nullable Block rows;
        private @Nullable ParcelFile file;
        private int indexInFile;

        private Parcel(Block rows) {
            this.rows = rows;
            this.rowCount = rows.rowCount();
            this.bytes = ExchangeBudget.weigh(rows);
        }

        boolean isSpilled() {
            return rows == null;
        }

        /** The rows, for a second owner. If they are spilled, they are read into {@code memory}. */
        Block share(Pool memory) {
            return rows != null ? rows.share() : requireNonNull(file).blocks.read(indexInFile, memory);
        }

        @Override
        public void close() {
            leaveMemory();
            Parcels.this.bytes -= bytes;
            if (file != null && --file.parcels == 0) {
                file.blocks.close();
            }
        }

        private void spill(OperatorContext spiller) {
            Block written = requireNonNull(rows);
            ParcelFile target = fileWithRoom(spiller, written.type());
            indexInFile = target.blocks.blockCount();
            target.blocks.append(written, pool);
            target.parcels++;
            file = target;
            leaveMemory();
        }

        private void leaveMemory() {
            if (rows != null) {
                rows.close();
                rows = null;
                inMemory.remove(this);
                bytesInMemory -= bytes;
            }
        }
    }
}
