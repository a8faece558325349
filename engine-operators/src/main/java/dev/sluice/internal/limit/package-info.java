/** Bounding how many rows pass. */
@NullMarked
package dev.sluice.internal.limit;

import org.jspecify.annotations.NullMarked;
