package dev.sluice.formats.internal.parquet.layout;

/** What turns a stored value into one of the engine's. */
public enum Conversion {
    /** Nothing: integers, decimals in integers, days, microseconds, floats, booleans and bytes. */
    NONE,
    /** An unsigned INT32 to a BIGINT, or an unsigned INT64 to a DECIMAL(20,0). */
    UNSIGNED,
    /** Milliseconds to microseconds. */
    MILLIS,
    /** Nanoseconds, rounded down to microseconds. */
    NANOS,
    /** Nanoseconds of the day and a Julian day, to microseconds since 1970. */
    INT96,
    /** Big-endian two's complement bytes, to an unscaled decimal. */
    DECIMAL_BYTES,
    /** Two bytes to a REAL. */
    FLOAT16,
    /** Sixteen bytes to their usual text. */
    UUID,
    /** Unsigned months, days and milliseconds, to an INTERVAL. */
    INTERVAL
}
