package dev.sluice.expression;

public final class Expression {
    public static Expression column(String name) {
        throw new UnsupportedOperationException();
    }
}
