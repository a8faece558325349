/** A task and its parts: compilation, lifecycle, results and the terminate funnel. */
@NullMarked
package dev.sluice.internal.task;

import org.jspecify.annotations.NullMarked;
