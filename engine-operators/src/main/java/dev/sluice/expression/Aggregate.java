package dev.sluice.expression;

public final class Aggregate {
    public static Aggregate call(String function, Expression... arguments) {
        throw new UnsupportedOperationException();
    }

    public Aggregate as(String name) {
        throw new UnsupportedOperationException();
    }
}
