/** Grouping sets and DISTINCT aggregates, planned as several plain aggregations. */
@NullMarked
package dev.sluice.internal.grouping;

import org.jspecify.annotations.NullMarked;
