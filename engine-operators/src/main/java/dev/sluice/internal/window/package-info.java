/** Window functions over sorted partitions, and the first rows of each group. */
@NullMarked
package dev.sluice.internal.window;

import org.jspecify.annotations.NullMarked;
