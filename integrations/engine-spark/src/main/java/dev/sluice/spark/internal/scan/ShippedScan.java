package dev.sluice.spark.internal.scan;

import java.io.Serializable;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.execution.datasources.FileScanRDD;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.util.SerializableConfiguration;

/**
 * What executors are sent of a scan.
 *
 * @param sparkReader Spark's own way to run it
 * @param outputRows the scan's metric, which counts rows of both readers
 */
record ShippedScan(
        ScanColumns columns, Broadcast<SerializableConfiguration> hadoop, FileScanRDD sparkReader, SQLMetric outputRows)
        implements Serializable {}
