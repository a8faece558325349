/** Queries derived from TPC-DS, from SQL text, and their data. */
@NullMarked
package dev.sluice.bench.tpcds;

import org.jspecify.annotations.NullMarked;
