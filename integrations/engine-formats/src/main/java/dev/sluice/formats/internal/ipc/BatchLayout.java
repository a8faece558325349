package dev.sluice.formats.internal.ipc;

import static dev.sluice.error.ErrorCode.LIMIT_EXCEEDED;
import static dev.sluice.formats.internal.ipc.Faults.malformed;

import dev.sluice.error.SluiceException;
import dev.sluice.formats.internal.storage.Range;
import java.util.ArrayList;
import java.util.List;
import org.apache.arrow.flatbuf.Buffer;
import org.apache.arrow.flatbuf.FieldNode;
import org.apache.arrow.flatbuf.RecordBatch;
import org.apache.arrow.vector.TypeLayout;
import org.apache.arrow.vector.ipc.message.ArrowFieldNode;
import org.apache.arrow.vector.types.pojo.ArrowType.ArrowTypeID;

/** Deals out the nodes and buffers of one record batch to its fields, and checks that they fit the body and each other. */
final class BatchLayout {
    /** Arrow's vectors round a count up to whole bytes in an {@code int}. */
    private static final int MAX_VALUES = Integer.MAX_VALUE - Long.SIZE;

    private final RecordBatch batch;
    private final Range body;
    private int nodes;
    private int buffers;
    private int views;
    private long free;

    private BatchLayout(RecordBatch batch, Range body) {
        this.batch = batch;
        this.body = body;
    }

    static List<StoredVector> of(RecordBatch batch, List<StoredField> fields, Range body) {
        BatchLayout layout = new BatchLayout(batch, body);
        int rows = count(batch.length());
        List<StoredVector> columns = layout.vectors(fields);
        if (layout.nodes != batch.nodesLength() || layout.buffers != batch.buffersLength()) {
            throw layout.mismatch();
        }
        for (StoredVector column : columns) {
            if (column.node().getLength() != rows) {
                throw malformed(
                        "a batch of " + rows + " rows has " + column.node().getLength() + " in column \""
                                + column.field().loaded().getName() + "\"");
            }
        }
        return columns;
    }

    private List<StoredVector> vectors(List<StoredField> fields) {
        List<StoredVector> vectors = new ArrayList<>();
        for (StoredField field : fields) {
            ArrowFieldNode node = nextNode();
            List<Range> own = new ArrayList<>();
            for (long left = bufferCount(field); left > 0; left--) {
                own.add(nextBuffer());
            }
            vectors.add(new StoredVector(field, node, own, vectors(field.children())));
        }
        return vectors;
    }

    private long bufferCount(StoredField field) {
        int fixed = TypeLayout.getTypeBufferCount(field.stored());
        ArrowTypeID type = field.stored().getTypeID();
        if (type != ArrowTypeID.Utf8View && type != ArrowTypeID.BinaryView) {
            return fixed;
        }
        if (views >= batch.variadicBufferCountsLength()) {
            throw mismatch();
        }
        return (long) fixed + count(batch.variadicBufferCounts(views++));
    }

    private ArrowFieldNode nextNode() {
        if (nodes >= batch.nodesLength()) {
            throw mismatch();
        }
        FieldNode node = batch.nodes(nodes++);
        int values = count(node.length());
        if (node.nullCount() < 0 || node.nullCount() > values) {
            throw malformed("a field claims " + node.nullCount() + " nulls among " + values + " values");
        }
        return new ArrowFieldNode(values, node.nullCount());
    }

    private Range nextBuffer() {
        if (buffers >= batch.buffersLength()) {
            throw mismatch();
        }
        Buffer buffer = batch.buffers(buffers++);
        if (buffer.length() == 0) {
            return new Range(body.offset() + free, 0);
        }
        if (buffer.offset() < free || buffer.length() < 0 || buffer.length() > body.length() - buffer.offset()) {
            throw malformed("a buffer of " + buffer.length() + " bytes at " + buffer.offset()
                    + " overlaps another, or lies outside a body of " + body.length());
        }
        free = buffer.offset() + buffer.length();
        return new Range(body.offset() + buffer.offset(), buffer.length());
    }

    private SluiceException mismatch() {
        return malformed("a batch has " + batch.nodesLength() + " fields and " + batch.buffersLength()
                + " buffers, which is not what its schema needs");
    }

    private static int count(long claimed) {
        if (claimed < 0) {
            throw malformed("a batch claims a count of " + claimed);
        }
        if (claimed > MAX_VALUES) {
            throw new SluiceException(
                    LIMIT_EXCEEDED,
                    "a batch claims a count of " + claimed + ", and at most " + MAX_VALUES + " can be read");
        }
        return (int) claimed;
    }
}
