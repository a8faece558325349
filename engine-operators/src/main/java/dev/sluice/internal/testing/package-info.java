/** Runs a plan in every way that must not change its answer, and checks what it leaves behind. */
@NullMarked
package dev.sluice.internal.testing;

import org.jspecify.annotations.NullMarked;
