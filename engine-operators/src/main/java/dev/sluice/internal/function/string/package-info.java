/** Functions of text and bytes, LIKE and regular expressions. */
@NullMarked
package dev.sluice.internal.function.string;

import org.jspecify.annotations.NullMarked;
