package dev.sluice.sql.logictest;

/** How a query came out. The last ones are differences of SQLite's dialect, which {@link Referee} has to show. */
enum Verdict {
    RIGHT("right"),
    REFUSED("refused"),
    FAILED("failed"),
    WRONG("wrong"),
    DIVISION_BY_ZERO("x / 0 is null"),
    WIDE_INTEGERS("64-bit integers"),
    WIDE_REALS("64-bit REAL"),
    TRUNCATING_CASTS("casts truncate"),
    NULLS_FIRST("nulls first"),
    OTHER_DIALECT("other dialect");

    final String heading;

    Verdict(String heading) {
        this.heading = heading;
    }
}
