/** One run of a plan: its options, results, state and stats. */
@NullMarked
package dev.sluice.task;

import org.jspecify.annotations.NullMarked;
