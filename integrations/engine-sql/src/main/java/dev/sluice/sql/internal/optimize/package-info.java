/** Moves filters down, orders joins and picks their build sides. */
@NullMarked
package dev.sluice.sql.internal.optimize;

import org.jspecify.annotations.NullMarked;
