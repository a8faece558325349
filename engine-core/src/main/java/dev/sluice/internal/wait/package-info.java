/** The task lock, and the ways to wait without a thread. */
@NullMarked
package dev.sluice.internal.wait;

import org.jspecify.annotations.NullMarked;
