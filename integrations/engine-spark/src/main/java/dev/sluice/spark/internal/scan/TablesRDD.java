package dev.sluice.spark.internal.scan;

import dev.sluice.connector.Table;
import java.util.Arrays;
import org.apache.spark.Partition;
import org.apache.spark.TaskContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.execution.datasources.FilePartition;
import org.apache.spark.sql.execution.datasources.FileScanRDD;
import org.apache.spark.sql.execution.datasources.PartitionedFile;
import org.apache.spark.util.SerializableConfiguration;
import scala.collection.Iterator;
import scala.collection.immutable.List$;
import scala.collection.immutable.Seq;
import scala.reflect.ClassTag;

/** One table for each of Spark's own partitions of files, so that its pruning, buckets and locality all hold. */
final class TablesRDD extends RDD<Table> {
    private static final long serialVersionUID = 1;

    private final FileScanRDD files;
    private final boolean singleTask;
    private final ScanColumns columns;
    private final Broadcast<SerializableConfiguration> hadoop;

    /** With {@code singleTask}, the scan has promised the plan above it exactly one partition. */
    TablesRDD(FileScanRDD files, boolean singleTask, ScanColumns columns, Broadcast<SerializableConfiguration> hadoop) {
        super(files.sparkContext(), List$.MODULE$.empty(), ClassTag.apply(Table.class));
        this.files = files;
        this.singleTask = singleTask;
        this.columns = columns;
        this.hadoop = hadoop;
    }

    @Override
    public Partition[] getPartitions() {
        if (!singleTask) {
            return files.partitions();
        }
        PartitionedFile[] all = Arrays.stream(files.partitions())
                .flatMap(partition -> Arrays.stream(((FilePartition) partition).files()))
                .toArray(PartitionedFile[]::new);
        return new Partition[] {new FilePartition(0, all)};
    }

    @Override
    public Seq<String> getPreferredLocations(Partition partition) {
        return files.getPreferredLocations(partition);
    }

    @Override
    public Iterator<Table> compute(Partition partition, TaskContext task) {
        return Iterator.single(new FilesTable(
                (FilePartition) partition, columns, hadoop.value().value(), files, task));
    }
}
