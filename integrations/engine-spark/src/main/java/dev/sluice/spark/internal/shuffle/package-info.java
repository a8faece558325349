/** Sends batches through Spark's shuffle as pages of columns, since a record for each row costs most of a join's time. */
@NullMarked
package dev.sluice.spark.internal.shuffle;

import org.jspecify.annotations.NullMarked;
