package dev.sluice.flight;

import static dev.sluice.error.ErrorCode.EXCHANGE_FAILED;

import dev.sluice.batch.ArrowSchemas;
import dev.sluice.batch.Batch;
import dev.sluice.error.SluiceException;
import dev.sluice.memory.MemoryPool;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import org.apache.arrow.flatbuf.Buffer;
import org.apache.arrow.flatbuf.Endianness;
import org.apache.arrow.flatbuf.FieldNode;
import org.apache.arrow.flatbuf.Message;
import org.apache.arrow.flatbuf.MessageHeader;
import org.apache.arrow.flatbuf.RecordBatch;
import org.apache.arrow.flatbuf.Type;
import org.apache.arrow.flight.impl.Flight.FlightData;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.TypeLayout;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.message.ArrowFieldNode;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.apache.arrow.vector.types.pojo.Schema;

/**
 * Reads the pages of one answer, which are outside input. It takes only what {@link PageEncoder} writes, and does work and
 * allocates in proportion to the bytes that came, whatever they claim. The values are left to {@link Batch#fromArrow} to
 * check. A header that points outside itself throws an unchecked exception. One thread.
 */
final class PageDecoder {
    private static final int MAX_NESTING = 100;
    private static final int MAX_FIELDS = 100_000;

    private final Schema schema;
    private final BufferAllocator allocator;

    /** Starts from an answer's first message. The allocator must not round sizes up, or offsets could reach unset bytes. */
    PageDecoder(FlightData message, BufferAllocator allocator) {
        var stored = (org.apache.arrow.flatbuf.Schema)
                header(message, MessageHeader.Schema).header(new org.apache.arrow.flatbuf.Schema());
        require(stored.endianness() == Endianness.Little, "it is big-endian");
        SchemaWalk walk = new SchemaWalk(message.getDataHeader().size());
        this.schema = new Schema(walk.fields(stored.fieldsLength(), stored::fields, 0));
        this.allocator = allocator;
        require(
                schema.equals(ArrowSchemas.schema(ArrowSchemas.rowType(schema))),
                "its schema is not one of the engine's");
    }

    static void require(boolean condition, String fault) {
        if (!condition) {
            throw new SluiceException(EXCHANGE_FAILED, "the server's answer is malformed: " + fault);
        }
    }

    Batch page(FlightData message, MemoryPool memory) {
        RecordBatch stored =
                (RecordBatch) header(message, MessageHeader.RecordBatch).header(new RecordBatch());
        require(stored.compression() == null, "a page is compressed");
        require(stored.length() > 0 && stored.length() <= Integer.MAX_VALUE, "a page's row count is out of range");
        BodyWalk body = new BodyWalk(stored, message.getDataBody().toByteArray());
        List<FieldVector> vectors = new ArrayList<>();
        try {
            for (Field field : schema.getFields()) {
                FieldVector vector = field.createVector(allocator);
                vectors.add(vector);
                body.load(vector);
                require(vector.getValueCount() == stored.length(), "a column's length is not its page's");
            }
            require(body.isAtEnd(), "a page has more parts than its schema");
            return Batch.fromArrow(memory, new VectorSchemaRoot(schema, vectors, (int) stored.length()));
        } finally {
            vectors.forEach(FieldVector::close);
        }
    }

    private static Message header(FlightData message, byte kind) {
        Message header =
                Message.getRootAsMessage(ByteBuffer.wrap(message.getDataHeader().toByteArray()));
        require(header.headerType() == kind, "it is not a schema followed by pages");
        return header;
    }

    /** Offsets in a flatbuffer may be shared or circular, so a walk may find no more than the message has room for. */
    private static final class SchemaWalk {
        private long bytesLeft;
        private int fieldsLeft = MAX_FIELDS;

        SchemaWalk(int bytes) {
            this.bytesLeft = bytes;
        }

        List<Field> fields(int count, IntFunction<org.apache.arrow.flatbuf.Field> fieldAt, int depth) {
            List<Field> fields = new ArrayList<>();
            for (int index = 0; index < count; index++) {
                require(depth <= MAX_NESTING && --fieldsLeft >= 0, "its schema is too large or too deep");
                fields.add(field(fieldAt.apply(index), depth));
            }
            return fields;
        }

        private Field field(org.apache.arrow.flatbuf.Field stored, int depth) {
            require(stored.typeType() != Type.Union && stored.dictionary() == null, "it has a union or a dictionary");
            String name = stored.name();
            ArrowType type = ArrowType.getTypeForField(stored);
            String zone = type instanceof ArrowType.Timestamp timestamp ? timestamp.getTimezone() : null;
            bytesLeft -= Integer.BYTES + name.length() + (zone == null ? 0 : zone.length());
            require(bytesLeft >= 0, "its schema repeats itself");
            return new Field(
                    name,
                    new FieldType(stored.nullable(), type, null),
                    fields(stored.childrenLength(), stored::children, depth + 1));
        }
    }

    /** Gives each vector its buffers, which must follow one another in the body. */
    private final class BodyWalk {
        private final RecordBatch stored;
        private final byte[] body;
        private int nextNode;
        private int nextBuffer;
        private long position;

        BodyWalk(RecordBatch stored, byte[] body) {
            this.stored = stored;
            this.body = body;
        }

        boolean isAtEnd() {
            return nextNode == stored.nodesLength() && nextBuffer == stored.buffersLength();
        }

        void load(FieldVector vector) {
            require(nextNode < stored.nodesLength(), "a page has fewer columns than its schema");
            FieldNode node = stored.nodes(nextNode++);
            List<ArrowBuf> buffers = new ArrayList<>();
            try {
                while (buffers.size()
                        < TypeLayout.getTypeBufferCount(vector.getField().getType())) {
                    buffers.add(nextBuffer());
                }
                // Arrow makes up a missing validity buffer, of whatever length is claimed.
                long room =
                        Math.min(Integer.MAX_VALUE, Byte.SIZE * buffers.get(0).capacity());
                require(node.length() >= 0 && node.length() <= room, "a column claims more values than it has");
                vector.loadFieldBuffers(new ArrowFieldNode(node.length(), 0), buffers);
            } finally {
                buffers.forEach(ArrowBuf::close);
            }
            vector.getChildrenFromFields().forEach(this::load);
        }

        private ArrowBuf nextBuffer() {
            require(nextBuffer < stored.buffersLength(), "a page has fewer buffers than its schema");
            Buffer place = stored.buffers(nextBuffer++);
            require(
                    place.offset() >= position && place.length() >= 0 && place.length() <= body.length - place.offset(),
                    "a buffer overlaps another, or lies outside its page");
            position = place.offset() + place.length();
            ArrowBuf buffer = allocator.buffer(place.length());
            buffer.setBytes(0, body, (int) place.offset(), place.length());
            return buffer;
        }
    }
}
