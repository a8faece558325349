/** Measures whether memory limits hold: one query far over its limit, a crowd of queries, and a flooding tenant. */
@NullMarked
package dev.sluice.bench.memory;

import org.jspecify.annotations.NullMarked;
