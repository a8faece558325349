/** Functions of lists, maps and structs. */
@NullMarked
package dev.sluice.internal.function.nested;

import org.jspecify.annotations.NullMarked;
