package dev.sluice.spark.internal.shuffle;

import static scala.jdk.javaapi.CollectionConverters.asJava;
import static scala.jdk.javaapi.CollectionConverters.asScala;

import dev.sluice.spark.internal.rows.HeapBatch;
import java.util.List;
import org.apache.spark.PartitionIdPassthrough;
import org.apache.spark.ShuffleDependency;
import org.apache.spark.SparkContext;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.catalyst.plans.logical.Statistics;
import org.apache.spark.sql.catalyst.plans.physical.HashPartitioning;
import org.apache.spark.sql.execution.SQLExecution;
import org.apache.spark.sql.execution.UnsafeRowSerializer;
import org.apache.spark.sql.execution.exchange.ShuffleExchangeExec;
import org.apache.spark.sql.execution.exchange.ShuffleExchangeExec$;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.execution.metric.SQLMetrics;
import org.jspecify.annotations.Nullable;
import scala.Option;
import scala.Product2;
import scala.collection.Iterator;
import scala.collection.immutable.Seq;
import scala.math.BigInt;
import scala.reflect.ClassTag;

/**
 * The shuffle of one {@link PagedExchange}. Rows go to the partitions that Spark would send them to, and adaptive execution
 * is told their number, and the size that they would have as Spark's rows. Thread-safe, on Spark's driver.
 */
public final class PagedShuffle {
    private static final String ROWS = "numRows";
    private static final ClassTag<InternalRow> PAGE = ClassTag.apply(InternalRow.class);

    private final ShuffleExchangeExec exchange;

    // Made on first use, since Spark makes many copies of a plan that it never runs.
    private @Nullable SQLMetric rowCount;
    private @Nullable ShuffleDependency<Object, InternalRow, InternalRow> dependency;

    public PagedShuffle(ShuffleExchangeExec exchange) {
        this.exchange = exchange;
    }

    /** Spark's own count of records counts pages. */
    public synchronized scala.collection.immutable.Map<String, SQLMetric> metrics(
            scala.collection.immutable.Map<String, SQLMetric> ofSpark) {
        if (rowCount == null) {
            rowCount = SQLMetrics.createMetric(exchange.sparkContext(), "number of rows");
        }
        return ofSpark.updated(ROWS, rowCount);
    }

    public Statistics statistics(Statistics ofPages) {
        BigInt rows = BigInt.apply(exchange.longMetric(ROWS).value());
        return new Statistics(ofPages.sizeInBytes(), Option.apply(rows), ofPages.attributeStats(), ofPages.isRuntime());
    }

    public RDD<InternalRow> rows(RDD<InternalRow> pages) {
        return new ShuffledPages(pages, exchange.output().toList());
    }

    /** Under the exchange's lock, as Spark's own is, and not this one's: it runs the child's subqueries. */
    public ShuffleDependency<Object, InternalRow, InternalRow> dependency() {
        synchronized (exchange) {
            if (dependency == null) {
                dependency = newDependency();
            }
            return dependency;
        }
    }

    private ShuffleDependency<Object, InternalRow, InternalRow> newDependency() {
        int partitions = exchange.outputPartitioning().numPartitions();
        SQLMetric shown = exchange.longMetric("numPartitions");
        shown.set(partitions);
        SparkContext spark = exchange.sparkContext();
        SQLMetrics.postDriverMetricUpdates(
                spark,
                spark.getLocalProperty(SQLExecution.EXECUTION_ID_KEY()),
                asScala(List.of(shown)).toSeq());
        return new ShuffleDependency<>(
                pages(),
                new PartitionIdPassthrough(partitions),
                new UnsafeRowSerializer(0, null),
                Option.empty(),
                Option.empty(),
                false,
                ShuffleExchangeExec$.MODULE$.createShuffleWriteProcessor(exchange.metrics()),
                ClassTag.apply(Integer.class),
                PAGE,
                PAGE);
    }

    private RDD<Product2<Object, InternalRow>> pages() {
        HashPartitioning partitioning = (HashPartitioning) exchange.outputPartitioning();
        Seq<Attribute> columns = exchange.output().toList();
        SQLMetric rows = exchange.longMetric(ROWS);
        SQLMetric bytes = exchange.longMetric("dataSize");
        long rowBytes = UnsafeRow.calculateBitSetWidthInBytes(columns.size()) + (long) Long.BYTES * columns.size();
        return exchange.child()
                .executeColumnar()
                .toJavaRDD()
                .mapPartitions(batches -> {
                    PageWriter writer = new PageWriter(partitioning, columns);
                    Iterator<Product2<Object, InternalRow>> full = asScala(batches)
                            .flatMap(given -> {
                                HeapBatch batch = (HeapBatch) given;
                                rows.add((long) batch.numRows());
                                bytes.add(rowBytes * batch.numRows() + batch.variableBytes());
                                return asScala(writer.add(batch));
                            });
                    return asJava(full.<Product2<Object, InternalRow>>concat(() -> asScala(writer.flush())));
                })
                .rdd();
    }
}
