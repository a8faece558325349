package dev.sluice.formats;

import static dev.sluice.error.ErrorCode.INVALID_STATE;
import static dev.sluice.error.ErrorCode.TYPE_MISMATCH;
import static dev.sluice.error.ErrorCode.USE_AFTER_CLOSE;
import static dev.sluice.error.ErrorCode.WRITE_FAILED;

import dev.sluice.batch.Batch;
import dev.sluice.error.SluiceException;
import dev.sluice.formats.internal.write.Encoder;
import dev.sluice.memory.MemoryPool;
import dev.sluice.type.RowType;
import java.io.IOException;
import java.io.OutputStream;

/**
 * Writes batches to a stream as one file, on the caller's thread. The file is whole only once {@link #finish} has returned.
 * What the stream throws is the cause of a {@code WRITE_FAILED}, and after a failed write nothing more can be written.
 * Thread-safe; a call waits for the stream. Close the writer, finished or not. That leaves the stream open.
 */
public final class BatchWriter implements AutoCloseable {
    private enum State {
        OPEN,
        FAILED,
        FINISHED,
        CLOSED
    }

    private final RowType type;
    private final OutputStream out;
    private final Encoder encoder;
    private State state = State.OPEN;

    BatchWriter(Encoder.Factory encoders, RowType type, OutputStream out, MemoryPool memory) {
        this.type = type;
        this.out = out;
        try {
            this.encoder = encoders.open(type, out, memory);
        } catch (IOException e) {
            throw failed(e);
        }
    }

    /** Writes a batch of the writer's type, or holds its rows back. The batch stays the caller's. */
    public synchronized void write(Batch batch) {
        checkOpen();
        if (!batch.rowType().equals(type)) {
            throw new SluiceException(TYPE_MISMATCH, "the writer takes rows of " + type + ", not " + batch.rowType());
        }
        if (batch.rowCount() == 0) {
            return;
        }
        state = State.FAILED;
        try {
            encoder.write(batch);
            while (encoder.drain()) {}
        } catch (IOException e) {
            throw failed(e);
        }
        state = State.OPEN;
    }

    /** Writes what is held back and the end of the file, and flushes the stream. */
    public synchronized void finish() {
        checkOpen();
        state = State.FAILED;
        try {
            encoder.finish();
            while (encoder.drain()) {}
            out.flush();
        } catch (IOException e) {
            throw failed(e);
        }
        state = State.FINISHED;
    }

    /** Frees the writer's memory. It writes nothing, so that a file that failed is not given a proper end. */
    @Override
    public synchronized void close() {
        if (state != State.CLOSED) {
            state = State.CLOSED;
            encoder.close();
        }
    }

    private void checkOpen() {
        switch (state) {
            case OPEN -> {}
            case FAILED -> throw new SluiceException(INVALID_STATE, "an earlier write failed, so the output is broken");
            case FINISHED -> throw new SluiceException(INVALID_STATE, "this writer has finished");
            case CLOSED -> throw new SluiceException(USE_AFTER_CLOSE, "this writer is closed");
        }
    }

    private static SluiceException failed(IOException cause) {
        return new SluiceException(WRITE_FAILED, "could not write to the stream", cause);
    }
}
