/** How a memory table holds its rows: encoded pages, with the range of each column. */
@NullMarked
package dev.sluice.internal.table;

import org.jspecify.annotations.NullMarked;
