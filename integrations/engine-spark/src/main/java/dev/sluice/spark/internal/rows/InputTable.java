package dev.sluice.spark.internal.rows;

import dev.sluice.connector.BatchSource;
import dev.sluice.connector.ScanContext;
import dev.sluice.connector.Table;
import dev.sluice.connector.TableSnapshot;
import dev.sluice.spark.internal.expression.Attributes;
import dev.sluice.type.RowType;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import scala.collection.Iterator;
import scala.collection.Seq;

/**
 * Rows that Spark gives, as a table that one scan reads once. Its source waits when Spark's iterator does, which holds up
 * nobody else: the task runs serially, on Spark's own thread.
 */
public final class InputTable implements Table {
    private final RowType type;
    private final Iterator<HeapBatch> batches;

    public InputTable(Seq<Attribute> attributes, Iterator<HeapBatch> batches) {
        this.type = Attributes.rowType(attributes);
        this.batches = batches;
    }

    public static InputTable ofRows(Seq<Attribute> attributes, Iterator<InternalRow> rows) {
        HeapBatch batch = new HeapBatch(attributes);
        return new InputTable(
                attributes, Iterator.continually(() -> refill(batch, rows)).takeWhile(filled -> filled.numRows() > 0));
    }

    private static HeapBatch refill(HeapBatch batch, Iterator<InternalRow> rows) {
        batch.clear();
        while (!batch.isFull() && rows.hasNext()) {
            batch.add(rows.next());
        }
        return batch;
    }

    public BatchSource open(ScanContext scan) {
        return () -> batches.hasNext() ? batches.next().toBatch(scan) : null;
    }

    @Override
    public RowType rowType() {
        return type;
    }

    @Override
    public String name() {
        return "Spark's rows";
    }

    @Override
    public TableSnapshot snapshot() {
        return (split, scan) -> open(scan);
    }
}
