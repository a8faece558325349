/** Spark's operators as steps of a Sluice plan, in a form that travels to executors. */
@NullMarked
package dev.sluice.spark.internal.step;

import org.jspecify.annotations.NullMarked;
