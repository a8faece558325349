/** Functions of numbers. */
@NullMarked
package dev.sluice.internal.function.math;

import org.jspecify.annotations.NullMarked;
