/** Snapshots of what a task's operators have done. */
@NullMarked
package dev.sluice.internal.stats;

import org.jspecify.annotations.NullMarked;
