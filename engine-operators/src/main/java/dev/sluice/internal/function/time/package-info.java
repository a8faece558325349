/** Functions of dates, times and intervals. */
@NullMarked
package dev.sluice.internal.function.time;

import org.jspecify.annotations.NullMarked;
