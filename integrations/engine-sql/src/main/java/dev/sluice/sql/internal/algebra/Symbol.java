package dev.sluice.sql.internal.algebra;

import dev.sluice.type.Type;
import org.jspecify.annotations.Nullable;

/** A column that one relation brings into being. It is equal only to itself, and its name is unique in its query. */
public final class Symbol {
    private final int id;
    private final String name;
    private final Type type;

    Symbol(int id, String name, Type type) {
        this.id = id;
        this.name = name;
        this.type = type;
    }

    /** Rises in the order in which a query's symbols were made. */
    public int id() {
        return id;
    }

    public String name() {
        return name;
    }

    public Type type() {
        return type;
    }

    public Scalar.Reference reference() {
        return new Scalar.Reference(this);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return this == other;
    }

    /** Not the identity's, so that a query is planned the same way each time. */
    @Override
    public int hashCode() {
        return id;
    }

    @Override
    public String toString() {
        return name;
    }
}
