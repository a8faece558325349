/** Off-heap memory: the pool tree that accounts for it, and the one class that touches it. */
@NullMarked
package dev.sluice.internal.memory;

import org.jspecify.annotations.NullMarked;
