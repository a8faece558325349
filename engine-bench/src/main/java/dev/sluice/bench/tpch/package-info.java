/** The suite derived from TPC-H: its data, its query texts and hand-built plans. */
@NullMarked
package dev.sluice.bench.tpch;

import org.jspecify.annotations.NullMarked;
