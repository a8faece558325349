/** Turns optimized relations into the engine's plans. */
@NullMarked
package dev.sluice.sql.internal.lower;

import org.jspecify.annotations.NullMarked;
