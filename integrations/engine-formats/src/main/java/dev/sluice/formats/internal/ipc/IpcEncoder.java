package dev.sluice.formats.internal.ipc;

import static dev.sluice.formats.internal.ipc.Framing.WORD;
import static java.nio.charset.StandardCharsets.US_ASCII;

import com.google.flatbuffers.FlatBufferBuilder;
import dev.sluice.batch.ArrowSchemas;
import dev.sluice.batch.Batch;
import dev.sluice.formats.internal.write.Encoder;
import dev.sluice.memory.MemoryCharge;
import dev.sluice.memory.MemoryPool;
import dev.sluice.type.RowType;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import org.apache.arrow.flatbuf.BodyCompressionMethod;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.VectorUnloader;
import org.apache.arrow.vector.ipc.message.ArrowBlock;
import org.apache.arrow.vector.ipc.message.ArrowBodyCompression;
import org.apache.arrow.vector.ipc.message.ArrowFooter;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;
import org.apache.arrow.vector.ipc.message.IpcOption;
import org.apache.arrow.vector.ipc.message.MessageSerializer;
import org.apache.arrow.vector.types.pojo.Schema;

/**
 * Writes each batch as one record batch. Arrow makes the metadata; the bytes go out through arrays, since its own writer
 * needs a JVM flag. For one thread at a time.
 */
final class IpcEncoder implements Encoder {
    private static final int COPY_BYTES = 64 << 10;
    private static final int BLOCKS_PER_CHARGE = 256;

    /** An entry of the footer, as an object and then serialized. */
    private static final int BLOCK_HEAP_BYTES = 128;

    private final IpcEncoding encoding;
    private final Schema schema;
    private final OutputStream out;
    private final MemoryPool memory;
    private final List<ArrowBlock> blocks = new ArrayList<>();
    private final List<MemoryCharge> blockCharges = new ArrayList<>();
    private long position;

    IpcEncoder(IpcEncoding encoding, RowType type, OutputStream out, MemoryPool memory) {
        this.encoding = encoding;
        this.schema = ArrowSchemas.schema(type);
        this.out = out;
        this.memory = memory;
    }

    @Override
    public void write(Batch batch) throws IOException {
        start();
        if (batch.rowCount() == 0) {
            return;
        }
        try (ChargedAllocations allocations = new ChargedAllocations(memory);
                VectorSchemaRoot root = batch.toArrow(allocations.allocator());
                ArrowRecordBatch plain = new VectorUnloader(root).getRecordBatch()) {
            if (encoding.codec() == null) {
                writeBatch(plain);
                return;
            }
            try (ArrowRecordBatch compressed = compress(plain, encoding.codec(), allocations.allocator())) {
                writeBatch(compressed);
            }
        }
    }

    @Override
    public void finish() throws IOException {
        start();
        writeMetadata(ByteBuffer.allocate(0));
        if (!encoding.isStream()) {
            FlatBufferBuilder builder = new FlatBufferBuilder();
            builder.finish(new ArrowFooter(schema, List.of(), blocks).writeTo(builder));
            ByteBuffer footer = builder.dataBuffer();
            put(footer);
            putInt(footer.remaining());
            put(US_ASCII.encode(Framing.MAGIC));
        }
    }

    @Override
    public void close() {
        blockCharges.forEach(MemoryCharge::close);
    }

    private void start() throws IOException {
        if (position > 0) {
            return;
        }
        if (!encoding.isStream()) {
            put(US_ASCII.encode(Framing.MAGIC));
            pad();
        }
        writeMetadata(MessageSerializer.serializeMetadata(schema, IpcOption.DEFAULT));
    }

    private void writeBatch(ArrowRecordBatch batch) throws IOException {
        long start = position;
        writeMetadata(MessageSerializer.serializeMetadata(batch, IpcOption.DEFAULT));
        long body = position;
        byte[] bytes = new byte[(int) Math.min(COPY_BYTES, batch.computeBodyLength())];
        for (ArrowBuf buffer : batch.getBuffers()) {
            for (long from = 0; from < buffer.readableBytes(); from += bytes.length) {
                int length = (int) Math.min(bytes.length, buffer.readableBytes() - from);
                buffer.getBytes(from, bytes, 0, length);
                put(ByteBuffer.wrap(bytes, 0, length));
            }
            pad();
        }
        if (!encoding.isStream()) {
            if (blocks.size() % BLOCKS_PER_CHARGE == 0) {
                blockCharges.add(memory.charge(BLOCKS_PER_CHARGE * BLOCK_HEAP_BYTES));
            }
            blocks.add(new ArrowBlock(start, (int) (body - start), position - body));
        }
    }

    private ArrowRecordBatch compress(ArrowRecordBatch plain, BufferCodec codec, BufferAllocator allocator) {
        List<ArrowBuf> buffers = new ArrayList<>();
        try {
            for (ArrowBuf buffer : plain.getBuffers()) {
                buffers.add(compress(buffer, codec, allocator));
            }
            return new ArrowRecordBatch(
                    plain.getLength(),
                    plain.getNodes(),
                    buffers,
                    new ArrowBodyCompression(codec.id, BodyCompressionMethod.BUFFER));
        } finally {
            buffers.forEach(ArrowBuf::close);
        }
    }

    /** A buffer is left as it is if it does not shrink, or is too large to pass through the heap. */
    private ArrowBuf compress(ArrowBuf buffer, BufferCodec codec, BufferAllocator allocator) {
        long length = buffer.readableBytes();
        if (length == 0) {
            return allocator.getEmpty();
        }
        if (length <= BufferCodec.MAX_BUFFER_BYTES) {
            int room = BufferCodec.maxCompressedLength((int) length);
            try (MemoryCharge ignored = memory.charge(length + room)) {
                byte[] input = new byte[(int) length];
                byte[] output = new byte[room];
                buffer.getBytes(0, input);
                int packed = codec.compress(input, output);
                if (packed < length) {
                    ArrowBuf compressed = allocator.buffer(Long.BYTES + (long) packed);
                    compressed.writeLong(length);
                    compressed.writeBytes(output, 0, packed);
                    return compressed;
                }
            }
        }
        ArrowBuf stored = allocator.buffer(Long.BYTES + length);
        stored.setLong(0, BufferCodec.UNCOMPRESSED);
        stored.setBytes(Long.BYTES, buffer, 0, length);
        return stored.writerIndex(Long.BYTES + length);
    }

    /** Empty metadata marks the end of a stream. */
    private void writeMetadata(ByteBuffer metadata) throws IOException {
        putInt(Framing.CONTINUATION);
        putInt(metadata.remaining() + Math.floorMod(-metadata.remaining(), WORD));
        put(metadata);
        pad();
    }

    private void putInt(int value) throws IOException {
        put(ByteBuffer.allocate(Integer.BYTES).order(ByteOrder.LITTLE_ENDIAN).putInt(0, value));
    }

    private void pad() throws IOException {
        put(ByteBuffer.allocate(Math.floorMod(-position, WORD)));
    }

    /** Leaves the buffer's position where it is. */
    private void put(ByteBuffer bytes) throws IOException {
        out.write(bytes.array(), bytes.arrayOffset() + bytes.position(), bytes.remaining());
        position += bytes.remaining();
    }
}
