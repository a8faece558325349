package dev.sluice.spark.internal.rows;

import dev.sluice.connector.Table;
import dev.sluice.connector.TableSnapshot;
import dev.sluice.spark.internal.expression.Attributes;
import dev.sluice.type.RowType;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import scala.collection.Iterator;
import scala.collection.Seq;

/** Rows that Spark computes, as a table that one scan reads once, on the thread of their Spark task. */
public final class RowsTable implements Table {
    private final Seq<Attribute> attributes;
    private final RowType type;
    private final Iterator<InternalRow> rows;

    public RowsTable(Seq<Attribute> attributes, Iterator<InternalRow> rows) {
        this.attributes = attributes;
        this.type = Attributes.rowType(attributes);
        this.rows = rows;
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
        return (split, scan) -> new RowsSource(attributes, rows, scan);
    }
}
