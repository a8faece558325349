/** The types of values and of rows. */
@NullMarked
package dev.sluice.type;

import org.jspecify.annotations.NullMarked;
