package dev.sluice.spark.internal.rows;

import static scala.jdk.javaapi.CollectionConverters.asJava;

import dev.sluice.batch.Batch;
import dev.sluice.batch.Column;
import dev.sluice.connector.ScanContext;
import dev.sluice.spark.internal.expression.Attributes;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import scala.collection.Seq;

/**
 * Rows on their way between Spark and Sluice, by column and on the heap, so that neither holds the other's memory. It is
 * refilled again and again, as Spark expects of its batches. One thread.
 */
public final class HeapBatch extends ColumnarBatch {
    private static final int FULL_ROWS = 4096;
    private static final int FULL_BYTES = 1 << 20;

    /** For a column in a chunk: whether it has nulls, and its least value and their width. */
    private static final int COLUMN_HEADER_BYTES = 10;

    private final List<String> names;
    private final HeapColumn[] held;

    public HeapBatch(Seq<Attribute> attributes) {
        super(asJava(attributes).stream()
                .map(attribute -> HeapColumn.of(attribute.dataType()))
                .toArray(HeapColumn[]::new));
        this.names = asJava(attributes).stream().map(Attributes::name).toList();
        this.held = (HeapColumn[]) columns;
    }

    public void set(Batch batch) {
        for (int i = 0; i < held.length; i++) {
            held[i].set(batch.column(names.get(i)));
        }
        numRows = batch.rowCount();
    }

    /** The caller closes the result, which has those of the columns that the scan reads. */
    Batch toBatch(ScanContext scan) {
        List<Column> made = new ArrayList<>();
        try {
            for (String name : scan.columns().names()) {
                made.add(held[names.indexOf(name)].toColumn(scan.memory()));
            }
        } catch (RuntimeException e) {
            made.forEach(Column::close);
            throw e;
        }
        return Batch.of(scan.columns(), numRows, made);
    }

    public void clear() {
        Arrays.stream(held).forEach(HeapColumn::clear);
        numRows = 0;
    }

    public boolean isFull() {
        return numRows >= FULL_ROWS || variableBytes() >= FULL_BYTES;
    }

    public long variableBytes() {
        long bytes = 0;
        for (HeapColumn column : held) {
            bytes += column.bytes();
        }
        return bytes;
    }

    void add(InternalRow row) {
        for (int i = 0; i < held.length; i++) {
            held[i].add(row, i);
        }
        numRows++;
    }

    /** No chunk of these rows takes more. */
    public int maxChunkBytes() {
        return Math.toIntExact(
                Integer.BYTES + variableBytes() + held.length * (COLUMN_HEADER_BYTES + (1L + Long.BYTES) * numRows));
    }

    /** Writes some of the rows, at least one, to a little-endian buffer: their count, and then a column at a time. */
    public void writeChunk(ByteBuffer out, int[] rows, int from, int to) {
        out.putInt(to - from);
        for (HeapColumn column : held) {
            column.write(out, rows, from, to);
        }
    }

    /** Adds the rows of a chunk. */
    public void readChunk(ByteBuffer in) {
        int count = in.getInt();
        for (HeapColumn column : held) {
            column.read(in, count);
        }
        numRows += count;
    }
}
