package dev.sluice.internal.expression;

import org.jspecify.annotations.Nullable;

/** The base of the public expression class, through which the engine reaches a tree that users cannot. Immutable. */
public abstract class SyntaxHolder {
    final Syntax syntax;
    final @Nullable String alias;

    protected SyntaxHolder(Syntax syntax, @Nullable String alias) {
        this.syntax = syntax;
        this.alias = alias;
    }
}
