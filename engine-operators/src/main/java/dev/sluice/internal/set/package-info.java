/** Union, intersection and difference. */
@NullMarked
package dev.sluice.internal.set;

import org.jspecify.annotations.NullMarked;
