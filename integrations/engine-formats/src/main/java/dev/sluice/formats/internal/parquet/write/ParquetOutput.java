package dev.sluice.formats.internal.parquet.write;

import static dev.sluice.error.ErrorCode.INVALID_ARGUMENT;

import dev.sluice.error.SluiceException;
import dev.sluice.formats.internal.write.Encoder;
import dev.sluice.memory.MemoryPool;
import dev.sluice.type.RowType;
import java.io.IOException;
import java.io.OutputStream;
import org.apache.parquet.format.CompressionCodec;

/** The options with which Parquet is written. */
public record ParquetOutput(CompressionCodec codec, int rowGroupRows, long memoryLimit) implements Encoder.Factory {
    public ParquetOutput {
        if (rowGroupRows < 1) {
            throw new SluiceException(INVALID_ARGUMENT, "a row group has at least one row, not " + rowGroupRows);
        }
    }

    public ParquetOutput(CompressionCodec codec, int rowGroupRows) {
        this(codec, rowGroupRows, Long.MAX_VALUE);
    }

    @Override
    public void check(RowType type) {
        FileSchema unused = new FileSchema(type);
    }

    @Override
    public Encoder.Factory within(long limit) {
        return new ParquetOutput(codec, rowGroupRows, limit);
    }

    @Override
    public Encoder open(RowType type, OutputStream out, MemoryPool memory) throws IOException {
        out.write(Footer.MAGIC);
        return new ParquetEncoder(new FileSchema(type), this, out, memory);
    }
}
