/** The memory that a query holds, as operators, tables and hosts see it. */
@NullMarked
package dev.sluice.memory;

import org.jspecify.annotations.NullMarked;
