package dev.sluice.sql.internal.algebra;

/** One key of an order. */
public record Ordering(Symbol symbol, boolean descending, boolean nullsFirst) {}
