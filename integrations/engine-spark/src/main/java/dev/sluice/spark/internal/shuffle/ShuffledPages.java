package dev.sluice.spark.internal.shuffle;

import static scala.jdk.javaapi.CollectionConverters.asJava;
import static scala.jdk.javaapi.CollectionConverters.asScala;

import dev.sluice.spark.internal.rows.HeapBatch;
import java.io.Serializable;
import java.util.List;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.rdd.MapPartitionsRDD;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import scala.collection.Iterator;
import scala.collection.immutable.Seq;

/** What a {@link PagedShuffle} gives. To Spark's operators it is rows, and Sluice asks it for the {@link #batches}. */
public final class ShuffledPages extends MapPartitionsRDD<InternalRow, InternalRow> {
    private static final long serialVersionUID = 1;

    private interface Unpacking
            extends scala.Function3<TaskContext, Object, Iterator<InternalRow>, Iterator<InternalRow>>, Serializable {}

    ShuffledPages(RDD<InternalRow> pages, Seq<Attribute> columns) {
        super(pages, unpacking(columns), true, false, false, false, pages.elementClassTag(), pages.elementClassTag());
    }

    private static Unpacking unpacking(Seq<Attribute> columns) {
        return (context, partition, pages) -> {
            UnsafeProjection toRow = UnsafeProjection.create(
                    asScala(List.<Expression>copyOf(asJava(columns))).toSeq(), columns);
            return new PageReader(pages, columns)
                    .flatMap(batch -> asScala(batch.rowIterator()))
                    .map(toRow);
        };
    }

    /** The reader names the columns, since one that reuses another's exchange has attributes of its own. */
    public JavaRDD<HeapBatch> batches(Seq<Attribute> columns) {
        return prev().toJavaRDD().mapPartitions(pages -> asJava(new PageReader(asScala(pages), columns)));
    }
}
