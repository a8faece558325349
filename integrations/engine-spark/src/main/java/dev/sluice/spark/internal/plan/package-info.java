/** Finds the operators of Spark's physical plan that Sluice can run, and stands in for them. */
@NullMarked
package dev.sluice.spark.internal.plan;

import org.jspecify.annotations.NullMarked;
