/** Who gets memory when there is not enough: who starts, who spills, who waits and who fails. */
@NullMarked
package dev.sluice.internal.arbitration;

import org.jspecify.annotations.NullMarked;
