package dev.sluice.internal.task;

import static dev.sluice.error.ErrorCode.MEMORY_LIMIT;

import dev.sluice.batch.ArrowSchemas;
import dev.sluice.batch.Batch;
import dev.sluice.error.SluiceException;
import dev.sluice.internal.check.Failures;
import dev.sluice.task.TaskState;
import dev.sluice.type.RowType;
import java.io.IOException;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.OutOfMemoryException;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.VectorUnloader;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/**
 * A task's results as Arrow batches, each of which replaces the last in one root. One thread reads, and any may close: the
 * root changes only under this object's monitor, which is not held while waiting.
 */
final class ResultArrowReader extends ArrowReader {
    private final ResultReader reader;
    private final RowType type;
    private long bytesRead;

    /** Once a batch is lost, every later call must fail, even if the task finished. */
    private @Nullable SluiceException failure;

    ResultArrowReader(ResultReader reader, RowType type, BufferAllocator allocator) {
        super(allocator);
        this.reader = reader;
        this.type = type;
    }

    @Override
    public boolean loadNextBatch() throws IOException {
        if (failure != null) {
            throw failure;
        }
        clearRoot();
        try (Batch batch = reader.next()) {
            if (batch == null) {
                return false;
            }
            load(batch);
            return true;
        } catch (OutOfMemoryException e) {
            throw fail(new SluiceException(MEMORY_LIMIT, "the Arrow reader's allocator has no room for a batch", e));
        } catch (RuntimeException | Error e) {
            throw fail(Failures.coded(e));
        }
    }

    @Override
    public synchronized long bytesRead() {
        return bytesRead;
    }

    @Override
    public void close(boolean closeReadSource) throws IOException {
        // The task goes first, so that no batch is loaded into a root that is closed.
        if (closeReadSource) {
            closeReadSource();
        }
        synchronized (this) {
            super.close(false);
        }
    }

    @Override
    protected void closeReadSource() {
        reader.close();
    }

    @Override
    protected Schema readSchema() {
        return ArrowSchemas.schema(type);
    }

    private synchronized void clearRoot() throws IOException {
        getVectorSchemaRoot().clear();
    }

    private synchronized void load(Batch batch) {
        reader.task().checkOpen();
        try (VectorSchemaRoot exported = batch.toArrow(allocator)) {
            ArrowRecordBatch buffers = new VectorUnloader(exported).getRecordBatch();
            bytesRead += buffers.computeBodyLength();
            loadRecordBatch(buffers);
        }
    }

    private SluiceException fail(SluiceException error) {
        failure = error;
        if (reader.task().state() == TaskState.RUNNING) {
            reader.task().funnel().fail(error);
        }
        return error;
    }
}
