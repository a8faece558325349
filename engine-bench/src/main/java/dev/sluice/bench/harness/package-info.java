/** Times any suite of queries beside DuckDB and checks every answer. */
@NullMarked
package dev.sluice.bench.harness;

import org.jspecify.annotations.NullMarked;
