package dev.sluice.bench.harness;

/** What a suite puts to both engines. */
public sealed interface Question permits Query, SqlQuery {
    /** The number or name that reports show. */
    Object id();

    /** What the peer runs. */
    String sql();
}
