package dev.sluice.stress.fuzz;

/** How the two answers to a query relate. */
enum Outcome {
    SAME_ROWS("the same rows"),
    NO_ROWS("no rows from either"),
    BOTH_FAIL("an error from both"),
    ONLY_SLUICE_REACHES_ERROR("an error that DuckDB did not need to reach"),
    ONLY_DUCKDB_REACHES_ERROR("an error that Sluice did not need to reach"),
    SAME_ONCE_OPTIMIZED("the same rows only with DuckDB's optimizer on"),
    BEYOND_DUCKDB("an error that only DuckDB has, and PostgreSQL does not"),
    OUT_OF_MEMORY("MEMORY_LIMIT from Sluice, under a tiny limit"),
    DIFFERENT_ROWS("different rows"),
    SLUICE_FAILS("an error from Sluice alone"),
    DUCKDB_FAILS("an error from DuckDB alone"),
    REFUSED("a valid plan that could not be built"),
    SLUICE_BROKE("an internal error, leak or breach of protocol in Sluice");

    private final String description;

    Outcome(String description) {
        this.description = description;
    }

    boolean isFinding() {
        return compareTo(DIFFERENT_ROWS) >= 0;
    }

    @Override
    public String toString() {
        return description;
    }
}
