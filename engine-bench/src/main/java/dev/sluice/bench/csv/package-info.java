/** Times a scan of a CSV file against DuckDB. */
@NullMarked
package dev.sluice.bench.csv;

import org.jspecify.annotations.NullMarked;
