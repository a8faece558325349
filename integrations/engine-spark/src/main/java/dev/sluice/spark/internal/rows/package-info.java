/** Moves values between Spark's rows and vectors, and batches. */
@NullMarked
package dev.sluice.spark.internal.rows;

import org.jspecify.annotations.NullMarked;
