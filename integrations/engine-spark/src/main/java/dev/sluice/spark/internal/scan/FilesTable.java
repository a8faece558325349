package dev.sluice.spark.internal.scan;

import dev.sluice.connector.BatchSource;
import dev.sluice.connector.ScanContext;
import dev.sluice.connector.Split;
import dev.sluice.connector.SplitSource;
import dev.sluice.connector.Table;
import dev.sluice.connector.TableSnapshot;
import dev.sluice.error.SluiceException;
import dev.sluice.formats.FileSet;
import dev.sluice.formats.ParquetFooter;
import dev.sluice.spark.internal.expression.Attributes;
import dev.sluice.spark.internal.rows.InputTable;
import dev.sluice.type.RowType;
import java.util.Arrays;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletionException;
import org.apache.spark.TaskContext;
import org.apache.spark.executor.InputMetrics;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.execution.datasources.FilePartition;
import org.apache.spark.sql.execution.datasources.PartitionedFile;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import scala.collection.Iterator;
import scala.jdk.javaapi.CollectionConverters;

/**
 * The files of one of Spark's tasks, in their order, for a serial task on its thread. A file that Sluice cannot open, or
 * would read otherwise, goes through Spark's reader, which gives Spark's rows or Spark's error.
 */
public final class FilesTable implements Table, TableSnapshot {
    private static final Logger log = LoggerFactory.getLogger(FilesTable.class);

    private record FileRange(PartitionedFile file) implements Split {}

    private final FilePartition partition;
    private final ShippedScan shipped;
    private final TaskContext task;
    private int filesReadBySpark;

    FilesTable(FilePartition partition, ShippedScan shipped, TaskContext task) {
        this.partition = partition;
        this.shipped = shipped;
        this.task = task;
    }

    /** How many files have gone through Spark's reader so far. One that Spark divided counts once for each range. */
    public int filesReadBySpark() {
        return filesReadBySpark;
    }

    @Override
    public RowType rowType() {
        return Attributes.rowType(shipped.columns().output());
    }

    @Override
    public String name() {
        return "Parquet";
    }

    @Override
    public TableSnapshot snapshot() {
        return this;
    }

    @Override
    public SplitSource splits(ScanContext scan) {
        return SplitSource.of(
                Arrays.stream(partition.files()).map(FileRange::new).toList());
    }

    @Override
    public BatchSource open(Split split, ScanContext scan) {
        PartitionedFile file = ((FileRange) split).file;
        InputMetrics metrics = task.taskMetrics().inputMetrics();
        HadoopReader reader =
                new HadoopReader(file.toPath(), shipped.hadoop().value().value(), metrics);
        Optional<BatchSource> own = Optional.empty();
        try {
            own = openInSluice(file, reader, scan);
        } catch (SluiceException | CompletionException e) {
            log.debug("Leaving {} to Spark's reader", file.urlEncodedPath(), e);
        } finally {
            if (own.isEmpty()) {
                reader.close();
            }
        }
        return own.isPresent()
                ? new FileSource(file.urlEncodedPath(), own.get(), reader, metrics, shipped.outputRows())
                : openInSpark(file, scan);
    }

    private Optional<BatchSource> openInSluice(PartitionedFile file, HadoopReader reader, ScanContext scan) {
        ParquetFooter footer = ParquetFooter.read(new FileSet.Entry(file.urlEncodedPath(), file.fileSize()), reader)
                .join();
        Map<String, @Nullable Object> constants = shipped.columns().constants(scan.columns(), file.partitionValues());
        return shipped.columns()
                .find(scan.columns(), footer)
                .map(stored -> footer.open(file.start(), file.length(), scan, stored, constants));
    }

    /** Spark's reader closes the file at its end, or else at the task's. */
    private BatchSource openInSpark(PartitionedFile file, ScanContext scan) {
        filesReadBySpark++;
        Iterator<?> read =
                shipped.sparkReader().compute(new FilePartition(partition.index(), new PartitionedFile[] {file}), task);
        return InputTable.ofRows(shipped.columns().output(), read.flatMap(this::rows))
                .open(scan);
    }

    /** A vectorized scan passes its batches off as rows. */
    private Iterator<InternalRow> rows(Object read) {
        if (read instanceof ColumnarBatch batch) {
            shipped.outputRows().add(batch.numRows());
            return CollectionConverters.asScala(batch.rowIterator());
        }
        shipped.outputRows().add(1L);
        return Iterator.single((InternalRow) read);
    }
}
