/** The built-in functions, and the binding of written expressions to them. */
@NullMarked
package dev.sluice.internal.function;

import org.jspecify.annotations.NullMarked;
