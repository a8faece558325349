/** Turns batches into a Parquet file. */
@NullMarked
package dev.sluice.formats.internal.parquet.write;

import org.jspecify.annotations.NullMarked;
