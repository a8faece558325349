/** Has Calcite parse a query, resolve its names and make a RelNode of it, while the engine decides every type. */
@NullMarked
package dev.sluice.sql.internal.calcite;

import org.jspecify.annotations.NullMarked;
