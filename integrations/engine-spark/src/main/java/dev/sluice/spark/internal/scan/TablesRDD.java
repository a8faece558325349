package dev.sluice.spark.internal.scan;

import dev.sluice.connector.Table;
import java.util.Arrays;
import org.apache.spark.Partition;
import org.apache.spark.TaskContext;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.execution.datasources.FilePartition;
import org.apache.spark.sql.execution.datasources.PartitionedFile;
import scala.collection.Iterator;
import scala.collection.immutable.List$;
import scala.collection.immutable.Seq;
import scala.reflect.ClassTag;

/** One table for each of Spark's own partitions of files, so that its pruning, buckets and locality all hold. */
final class TablesRDD extends RDD<Table> {
    private static final long serialVersionUID = 1;

    private final ShippedScan scan;
    private final boolean singleTask;

    /** With {@code singleTask}, the scan has promised the plan above it exactly one partition. */
    TablesRDD(ShippedScan scan, boolean singleTask) {
        super(scan.sparkReader().sparkContext(), List$.MODULE$.empty(), ClassTag.apply(Table.class));
        this.scan = scan;
        this.singleTask = singleTask;
    }

    @Override
    public Partition[] getPartitions() {
        if (!singleTask) {
            return scan.sparkReader().partitions();
        }
        PartitionedFile[] all = Arrays.stream(scan.sparkReader().partitions())
                .flatMap(partition -> Arrays.stream(((FilePartition) partition).files()))
                .toArray(PartitionedFile[]::new);
        return new Partition[] {new FilePartition(0, all)};
    }

    @Override
    public Seq<String> getPreferredLocations(Partition partition) {
        return scan.sparkReader().getPreferredLocations(partition);
    }

    @Override
    public Iterator<Table> compute(Partition partition, TaskContext task) {
        return Iterator.single(new FilesTable((FilePartition) partition, scan, task));
    }
}
