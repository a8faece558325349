/** Loops that are generated for one query's arithmetic and totals, and compiled while it runs. */
@NullMarked
package dev.sluice.internal.loop;

import org.jspecify.annotations.NullMarked;
