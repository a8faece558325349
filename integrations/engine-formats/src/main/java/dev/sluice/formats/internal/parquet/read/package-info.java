/** Decodes the pages of a Parquet row group into batches. */
@NullMarked
package dev.sluice.formats.internal.parquet.read;

import org.jspecify.annotations.NullMarked;
