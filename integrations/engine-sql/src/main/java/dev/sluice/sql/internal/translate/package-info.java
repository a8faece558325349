/** Turns Calcite's relations and expressions into the algebra, or refuses them by name. */
@NullMarked
package dev.sluice.sql.internal.translate;

import org.jspecify.annotations.NullMarked;
