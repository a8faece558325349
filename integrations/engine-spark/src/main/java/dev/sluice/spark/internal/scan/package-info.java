/** Reads the files of Spark's Parquet scans, with Sluice's reader where it gives Spark's answer. */
@NullMarked
package dev.sluice.spark.internal.scan;

import org.jspecify.annotations.NullMarked;
