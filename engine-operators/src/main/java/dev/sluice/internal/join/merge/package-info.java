/** Joins two inputs that are sorted by their keys, as both stream past. */
@NullMarked
package dev.sluice.internal.join.merge;

import org.jspecify.annotations.NullMarked;
