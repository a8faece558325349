/** Hash aggregation. */
@NullMarked
package dev.sluice.internal.aggregate;

import org.jspecify.annotations.NullMarked;
