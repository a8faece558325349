/** Checks Arrow vectors on their way in, and makes them on the way out. */
@NullMarked
package dev.sluice.internal.arrow;

import org.jspecify.annotations.NullMarked;
