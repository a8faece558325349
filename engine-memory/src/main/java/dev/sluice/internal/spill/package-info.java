/** Spill files: their format, their space on disk and its clean-up. */
@NullMarked
package dev.sluice.internal.spill;

import org.jspecify.annotations.NullMarked;
