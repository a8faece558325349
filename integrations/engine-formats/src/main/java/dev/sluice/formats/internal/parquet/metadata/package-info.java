/** Parquet footers: the schema, the statistics, and from them the row groups and pages that a scan must read. */
@NullMarked
package dev.sluice.formats.internal.parquet.metadata;

import org.jspecify.annotations.NullMarked;
