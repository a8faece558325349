/** SQL text, or a plan of Calcite's, to a plan that the engine runs. */
@NullMarked
package dev.sluice.sql;

import org.jspecify.annotations.NullMarked;
