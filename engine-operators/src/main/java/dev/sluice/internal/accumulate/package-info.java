/** Aggregate functions, and the accumulators that fold rows into their states. */
@NullMarked
package dev.sluice.internal.accumulate;

import org.jspecify.annotations.NullMarked;
