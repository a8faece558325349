/** Files in which an operator keeps the batches that do not fit in memory. */
@NullMarked
package dev.sluice.spill;

import org.jspecify.annotations.NullMarked;
