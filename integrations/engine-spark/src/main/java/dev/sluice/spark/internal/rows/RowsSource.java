package dev.sluice.spark.internal.rows;

import dev.sluice.batch.Batch;
import dev.sluice.batch.Column;
import dev.sluice.connector.BatchSource;
import dev.sluice.connector.ScanContext;
import dev.sluice.memory.MemoryPool;
import dev.sluice.spark.internal.expression.Attributes;
import dev.sluice.type.RowType;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.jspecify.annotations.Nullable;
import scala.collection.Iterator;
import scala.collection.Seq;
import scala.jdk.javaapi.CollectionConverters;

/**
 * Gathers Spark's rows into batches. Its calls wait when Spark's iterator does, which holds up nobody else: the task runs
 * serially, on Spark's own thread.
 */
public final class RowsSource implements BatchSource {
    private static final int MAX_ROWS = 4096;

    /** A batch ends with the row that takes its strings past this. */
    private static final int MAX_BYTES = 1 << 20;

    private final Iterator<InternalRow> rows;
    private final RowType type;
    private final MemoryPool memory;
    private final ColumnFiller[] fillers;

    public RowsSource(Seq<Attribute> attributes, Iterator<InternalRow> rows, ScanContext scan) {
        this.rows = rows;
        this.type = scan.columns();
        this.memory = scan.memory();
        List<String> fields = CollectionConverters.asJava(attributes).stream()
                .map(Attributes::name)
                .toList();
        this.fillers = type.names().stream()
                .map(name -> ColumnFiller.of(type.type(name), fields.indexOf(name), MAX_ROWS))
                .toArray(ColumnFiller[]::new);
    }

    @Override
    public @Nullable Batch next() {
        int count = 0;
        for (long bytes = 0; count < MAX_ROWS && bytes < MAX_BYTES && rows.hasNext(); count++) {
            InternalRow row = rows.next();
            for (ColumnFiller filler : fillers) {
                bytes += filler.add(row, count);
            }
        }
        if (count == 0) {
            return null;
        }
        List<Column> columns = new ArrayList<>();
        try {
            for (ColumnFiller filler : fillers) {
                columns.add(filler.take(memory, count));
            }
        } catch (RuntimeException e) {
            columns.forEach(Column::close);
            throw e;
        }
        return Batch.of(type, count, columns);
    }
}
