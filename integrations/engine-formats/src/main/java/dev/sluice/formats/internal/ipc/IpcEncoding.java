package dev.sluice.formats.internal.ipc;

import dev.sluice.formats.internal.write.Encoder;
import dev.sluice.memory.MemoryPool;
import dev.sluice.type.RowType;
import java.io.OutputStream;
import org.jspecify.annotations.Nullable;

/** Arrow's file or stream format, with the codec of its buffers if they are compressed. */
public record IpcEncoding(boolean isStream, @Nullable BufferCodec codec) implements Encoder.Factory {
    @Override
    public void check(RowType type) {
        // Every type has a spelling in Arrow.
    }

    @Override
    public Encoder open(RowType type, OutputStream out, MemoryPool memory) {
        return new IpcEncoder(this, type, out, memory);
    }
}
