package dev.sluice.bench.data;

/** Where both engines read a data set's tables from while they are timed. */
public enum Source {
    /** Each engine's own storage, loaded beforehand. */
    MEMORY,
    /** The same Parquet files, one for each table, as DuckDB writes them by default. */
    PARQUET
}
