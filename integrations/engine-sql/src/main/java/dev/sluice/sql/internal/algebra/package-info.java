/** A query as relations over uniquely named columns, which rewrites can move without renumbering. */
@NullMarked
package dev.sluice.sql.internal.algebra;

import org.jspecify.annotations.NullMarked;
