/** Microbenchmarks of single operators and of a task's fixed cost. */
@NullMarked
package dev.sluice.bench.jmh;

import org.jspecify.annotations.NullMarked;
