/** The steps from a query to a plan. */
@NullMarked
package dev.sluice.sql.internal;

import org.jspecify.annotations.NullMarked;
