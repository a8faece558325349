/** Turns subqueries into joins. */
@NullMarked
package dev.sluice.sql.internal.subquery;

import org.jspecify.annotations.NullMarked;
