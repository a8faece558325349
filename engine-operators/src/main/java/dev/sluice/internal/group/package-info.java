/** Turns the keys of rows into group numbers, and holds what is kept for each group. */
@NullMarked
package dev.sluice.internal.group;

import org.jspecify.annotations.NullMarked;
