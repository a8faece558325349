/** A task's output to other tasks, as numbered pages. */
@NullMarked
package dev.sluice.internal.output;

import org.jspecify.annotations.NullMarked;
