/** Ordering rows: all of them, or the first few. */
@NullMarked
package dev.sluice.internal.sort;

import org.jspecify.annotations.NullMarked;
