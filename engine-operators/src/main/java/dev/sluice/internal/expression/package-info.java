/** Expressions as they were written, before names and types are resolved. */
@NullMarked
package dev.sluice.internal.expression;

import org.jspecify.annotations.NullMarked;
