/** Spark's types and expressions as Sluice's, where they mean exactly the same. */
@NullMarked
package dev.sluice.spark.internal.expression;

import org.jspecify.annotations.NullMarked;
