/** Drivers: stackless coroutines that move batches along a chain of operators. */
@NullMarked
package dev.sluice.internal.driver;

import org.jspecify.annotations.NullMarked;
