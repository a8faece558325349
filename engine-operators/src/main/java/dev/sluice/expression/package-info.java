/** Expressions, aggregates and sort keys, as immutable values. */
@NullMarked
package dev.sluice.expression;

import org.jspecify.annotations.NullMarked;
