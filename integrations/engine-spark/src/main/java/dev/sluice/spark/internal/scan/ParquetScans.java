package dev.sluice.spark.internal.scan;

import dev.sluice.connector.Table;
import dev.sluice.spark.internal.expression.Attributes;
import dev.sluice.spark.internal.expression.Unsupported;
import java.util.Arrays;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.apache.spark.sql.execution.datasources.FileScanRDD;
import org.apache.spark.sql.execution.datasources.HadoopFsRelation;
import org.apache.spark.sql.execution.datasources.parquet.ParquetFileFormat;
import org.apache.spark.sql.execution.datasources.parquet.ParquetOptions;
import org.apache.spark.sql.execution.datasources.parquet.ParquetUtils;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.internal.SessionState;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.util.SerializableConfiguration;

/** Makes tables of a scan's partitions, on Spark's driver. */
public final class ParquetScans {
    private ParquetScans() {}

    /** Throws {@link Unsupported} if the plan shows that Spark must run this scan. What only a file shows is decided for each. */
    public static void check(FileSourceScanExec scan) {
        HadoopFsRelation relation = scan.relation();
        // A subclass, such as Delta's, may hide rows or rename columns.
        if (relation.fileFormat().getClass() != ParquetFileFormat.class) {
            throw new Unsupported(
                    "the format " + relation.fileFormat().getClass().getSimpleName() + " is not supported");
        }
        StructType stored = scan.requiredSchema();
        if (scan.output().size() != stored.size() + relation.partitionSchema().size()
                || Arrays.stream(stored.fieldNames())
                        .anyMatch(ParquetFileFormat.ROW_INDEX_TEMPORARY_COLUMN_NAME()::equalsIgnoreCase)) {
            throw new Unsupported("metadata columns are not supported");
        }
        SQLConf conf = relation.sparkSession().sessionState().conf();
        if (conf.parquetFieldIdReadEnabled() && ParquetUtils.hasFieldIds(stored)) {
            throw new Unsupported("finding columns by field id is not supported");
        }
        // Which rows of a bad file are kept depends on how far the reader got.
        ParquetOptions options = new ParquetOptions(relation.options(), conf);
        if (options.ignoreCorruptFiles() || options.ignoreMissingFiles()) {
            throw new Unsupported("ignoring corrupt or missing files is not supported");
        }
        Attributes.rowType(scan.output());
    }

    /** Waits for dynamic pruning. Each of the scan's partitions has one {@link FilesTable}, for use in its own task. */
    public static RDD<Table> tables(FileSourceScanExec scan) {
        FileScanRDD files = (FileScanRDD) scan.executeQuery(scan::inputRDD);
        HadoopFsRelation relation = scan.relation();
        SessionState session = relation.sparkSession().sessionState();
        ShippedScan shipped = new ShippedScan(
                ScanColumns.of(scan, session.conf()),
                SerializableConfiguration.broadcast(
                        files.sparkContext(), session.newHadoopConfWithOptions(relation.options())),
                files,
                scan.longMetric("numOutputRows"));
        return new TablesRDD(shipped, scan.useSingleTaskExecution());
    }
}
