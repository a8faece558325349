/** Rows written into the plan. */
@NullMarked
package dev.sluice.internal.values;

import org.jspecify.annotations.NullMarked;
