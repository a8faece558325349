/** Kernels that keep the rows of one column that meet a simple condition. */
@NullMarked
package dev.sluice.internal.filter;

import org.jspecify.annotations.NullMarked;
