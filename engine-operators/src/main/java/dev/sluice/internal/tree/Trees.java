package dev.sluice.internal.tree;

import dev.sluice.expression.Expression;
import dev.sluice.internal.expression.Syntax;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;

/** Reads the tree of an expression from its private field, so that no public signature names an internal type. */
public final class Trees {
    private static final VarHandle SYNTAX;

    static {
        try {
            SYNTAX = MethodHandles.privateLookupIn(Expression.class, MethodHandles.lookup())
                    .findVarHandle(Expression.class, "syntax", Syntax.class);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("Expression lacks the field that the engine reads", e);
        }
    }

    private Trees() {}

    public static Syntax of(Expression expression) {
        return (Syntax) SYNTAX.get(expression);
    }
}
