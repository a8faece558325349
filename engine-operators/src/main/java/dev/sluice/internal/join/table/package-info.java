/** A join's table: the build rows, the index from key to row, and the jobs that fill it. */
@NullMarked
package dev.sluice.internal.join.table;

import org.jspecify.annotations.NullMarked;
