/** Giving a row many times: once for each element of a list, or as often as a column says. */
@NullMarked
package dev.sluice.internal.expand;

import org.jspecify.annotations.NullMarked;
