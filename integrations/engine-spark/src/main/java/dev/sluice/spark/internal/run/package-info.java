/** Runs a Sluice task inside a Spark task, on its thread and within its memory. */
@NullMarked
package dev.sluice.spark.internal.run;

import org.jspecify.annotations.NullMarked;
