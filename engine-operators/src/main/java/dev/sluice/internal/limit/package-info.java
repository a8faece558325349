/** Keeping the first rows. */
@NullMarked
package dev.sluice.internal.limit;

import org.jspecify.annotations.NullMarked;
