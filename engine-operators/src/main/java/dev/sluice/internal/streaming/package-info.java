/** Aggregation of input whose equal keys are neighbours. */
@NullMarked
package dev.sluice.internal.streaming;

import org.jspecify.annotations.NullMarked;
