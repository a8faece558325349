/** What families of functions are written with: definitions, coercions and the parts that kernels share. */
@NullMarked
package dev.sluice.internal.function.kernel;

import org.jspecify.annotations.NullMarked;
