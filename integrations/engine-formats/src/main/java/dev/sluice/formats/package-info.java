/** Tables over Parquet, Arrow IPC and CSV files, and writers of them. */
@NullMarked
package dev.sluice.formats;

import org.jspecify.annotations.NullMarked;
