/** The differential fuzzer: runs random queries on Sluice and on DuckDB, and shrinks those that differ. */
@NullMarked
package dev.sluice.stress.fuzz;

import org.jspecify.annotations.NullMarked;
