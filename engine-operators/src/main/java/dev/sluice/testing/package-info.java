/** A kit for unit tests of plans, tables, operators and aggregates. It needs no test library, and throws {@link AssertionError}. */
@NullMarked
package dev.sluice.testing;

import org.jspecify.annotations.NullMarked;
