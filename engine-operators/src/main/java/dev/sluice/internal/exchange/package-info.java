/** Moving rows between the drivers of one task. */
@NullMarked
package dev.sluice.internal.exchange;

import org.jspecify.annotations.NullMarked;
