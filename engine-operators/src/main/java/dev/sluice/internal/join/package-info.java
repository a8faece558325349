/** Hash join. */
@NullMarked
package dev.sluice.internal.join;

import org.jspecify.annotations.NullMarked;
