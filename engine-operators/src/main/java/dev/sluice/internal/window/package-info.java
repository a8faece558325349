/** Window functions over sorted partitions, and the first rows of each group. */
@NullMarked
package internal.window;

import org.jspecify.annotations.NullMarked;
