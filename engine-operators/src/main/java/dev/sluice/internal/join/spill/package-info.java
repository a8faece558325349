/** The files and partitions in which a hash join keeps the rows that do not fit in memory. */
@NullMarked
package dev.sluice.internal.join.spill;

import org.jspecify.annotations.NullMarked;
