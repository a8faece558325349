/** Where a Parquet file keeps the values that a scan wants. */
@NullMarked
package dev.sluice.formats.internal.parquet.layout;

import org.jspecify.annotations.NullMarked;
