/** Random values and tables, and how SQL spells them. */
@NullMarked
package dev.sluice.stress.fuzz.data;

import org.jspecify.annotations.NullMarked;
