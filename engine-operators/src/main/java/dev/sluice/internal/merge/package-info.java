/** Merging sorted streams into one. */
@NullMarked
package dev.sluice.internal.merge;

import org.jspecify.annotations.NullMarked;
