package dev.sluice.spark.internal.rows;

import dev.sluice.batch.Batch;
import dev.sluice.spark.internal.expression.Attributes;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import scala.collection.Seq;
import scala.jdk.javaapi.CollectionConverters;

/** Shows one batch after another to Spark. It copies them to the heap, so Spark never holds Sluice's memory. One thread. */
public final class SparkBatch {
    private final List<String> columns;
    private final CopiedVector[] vectors;
    private final ColumnarBatch shown;

    public SparkBatch(Seq<Attribute> output) {
        List<Attribute> attributes = CollectionConverters.asJava(output);
        this.columns = attributes.stream().map(Attributes::name).toList();
        this.vectors = attributes.stream()
                .map(attribute -> new CopiedVector(attribute.dataType()))
                .toArray(CopiedVector[]::new);
        this.shown = new ColumnarBatch(vectors);
    }

    /** The result holds until the next call, as Spark expects of its batches. */
    public ColumnarBatch show(Batch batch) {
        for (int i = 0; i < vectors.length; i++) {
            vectors[i].copy(batch.column(columns.get(i)));
        }
        shown.setNumRows(batch.rowCount());
        return shown;
    }
}
