package dev.sluice.internal.scan;

import static dev.sluice.error.ErrorCode.PROTOCOL_VIOLATION;
import static dev.sluice.error.ErrorCode.SOURCE_FAILED;

import dev.sluice.batch.Batch;
import dev.sluice.connector.BatchSource;
import dev.sluice.connector.Split;
import dev.sluice.connector.TableSnapshot;
import dev.sluice.error.SluiceException;
import dev.sluice.internal.batch.Batches;
import dev.sluice.internal.vector.Block;
import dev.sluice.memory.MemoryPool;
import dev.sluice.operator.Blocked;
import dev.sluice.operator.BlockingReason;
import dev.sluice.type.RowType;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A table's source for one split, not trusted: what it throws is named, and what it gives is checked. */
final class SplitReader implements AutoCloseable {
    private final ScanSpec spec;
    private final BatchSource source;
    private final MemoryPool memory;
    private @Nullable RowType checkedType;
    private int[] channels = {};
    private @Nullable Blocked firstWait;

    SplitReader(ScanSpec spec, TableSnapshot snapshot, Split split, ScanRequest request) {
        this.spec = spec;
        this.memory = request.memory();
        this.source =
                call(() -> Objects.requireNonNull(snapshot.open(split, request), "TableSnapshot.open returned null"));
    }

    /** Asks the source before anyone reads it, since that is when many start their I/O. */
    void warmUp() {
        firstWait = isBlocked();
    }

    @Nullable
    Blocked isBlocked() {
        if (firstWait != null) {
            // Kept even if it is done, so that the driver sees it fail.
            Blocked wait = firstWait;
            firstWait = null;
            return wait;
        }
        CompletableFuture<?> ready = this.<@Nullable CompletableFuture<?>>call(source::isBlocked);
        return ready == null ? null : Blocked.of(BlockingReason.SOURCE, ready);
    }

    /** Where the source allocates: in the pool of the driver that opened it, which may not be the one that reads it. */
    MemoryPool memory() {
        return memory;
    }

    long neededBytes() {
        return call(source::neededBytes);
    }

    /** The next rows, perhaps none, with exactly the columns to read; null at the end of the split. */
    @Nullable
    Block next() {
        Batch batch = this.<@Nullable Batch>call(source::next);
        if (batch == null) {
            return null;
        }
        Block block = Batches.take(batch);
        if (block.type().equals(spec.readType())) {
            return block;
        }
        try (block) {
            return block.project(spec.readType(), channelsIn(block.type()));
        }
    }

    @Override
    public void close() {
        call(() -> {
            source.close();
            return source;
        });
    }

    private int[] channelsIn(RowType given) {
        if (!given.equals(checkedType)) {
            RowType wanted = spec.readType();
            for (String name : wanted.names()) {
                if (!given.contains(name) || !given.type(name).equals(wanted.type(name))) {
                    throw new SluiceException(
                            PROTOCOL_VIOLATION,
                            "table " + spec.tableName() + " gave a batch of " + given + " without its column " + name
                                    + " " + wanted.type(name));
                }
            }
            channels = wanted.names().stream().mapToInt(given::indexOf).toArray();
            checkedType = given;
        }
        return channels;
    }

    private <T extends @Nullable Object> T call(Supplier<T> call) {
        try {
            return call.get();
        } catch (SluiceException e) {
            throw e;
        } catch (Exception e) { // Checked ones too, which code in Scala or Kotlin throws undeclared.
            throw new SluiceException(SOURCE_FAILED, "table " + spec.tableName() + " failed", e);
        }
    }
}
