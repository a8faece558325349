/** Typed expressions, and their evaluation a batch at a time. */
@NullMarked
package dev.sluice.internal.evaluate;

import org.jspecify.annotations.NullMarked;
