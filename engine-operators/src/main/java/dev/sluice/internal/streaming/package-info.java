/** Aggregation of input whose equal keys are neighbours. */
@NullMarked
package internal.streaming;

import org.jspecify.annotations.NullMarked;
