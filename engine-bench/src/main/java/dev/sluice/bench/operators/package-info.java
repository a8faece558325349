/** A suite that times one operator at a time, on seeded rows with nulls. */
@NullMarked
package dev.sluice.bench.operators;

import org.jspecify.annotations.NullMarked;
