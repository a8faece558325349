package dev.sluice.internal.function;

import static dev.sluice.error.ErrorCode.TYPE_MISMATCH;

import dev.sluice.error.SluiceException;
import dev.sluice.internal.evaluate.Term;
import dev.sluice.internal.expression.Syntax;
import dev.sluice.internal.expression.SyntaxText;
import dev.sluice.internal.function.kernel.Definition;
import dev.sluice.type.RowType;
import dev.sluice.type.Type;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Resolves the names and types of a written expression against the columns of its input. */
public final class Binder {
    private final RowType input;

    private Binder(RowType input) {
        this.input = input;
    }

    /** Throws for an unknown name, or for an argument of the wrong type. */
    public static Term bind(Syntax syntax, RowType input) {
        return new Binder(input).bind(syntax);
    }

    /** Binds an expression that must be BOOLEAN. */
    public static Term bindCondition(Syntax syntax, RowType input) {
        Term condition = isUntyped(syntax) ? Term.constant(null, Type.BOOLEAN) : bind(syntax, input);
        if (!condition.type().equals(Type.BOOLEAN)) {
            throw new SluiceException(
                    TYPE_MISMATCH,
                    "a condition must be BOOLEAN, but " + SyntaxText.redacted(syntax) + " is " + condition.type());
        }
        return condition;
    }

    private Term bind(Syntax syntax) {
        if (syntax instanceof Syntax.Column column) {
            return Term.column(column.name(), input.type(column.name())).writtenAs(syntax);
        }
        if (syntax instanceof Syntax.Parameter parameter) {
            return Term.parameter(parameter.name(), parameter.type()).writtenAs(syntax);
        }
        if (syntax instanceof Syntax.Literal literal) {
            Type type = literal.type();
            if (type == null) {
                throw untypedNull();
            }
            return Term.constant(literal.value(), type).writtenAs(syntax);
        }
        Syntax.Call call = (Syntax.Call) syntax;
        List<@Nullable Term> arguments = new ArrayList<>();
        for (Syntax argument : call.arguments()) {
            arguments.add(isUntyped(argument) ? null : bind(argument));
        }
        try {
            return resolve(call, withTypedNulls(call, arguments)).writtenAs(syntax);
        } catch (SluiceException e) {
            throw e.in(SyntaxText.redacted(syntax));
        }
    }

    private static Term resolve(Syntax.Call call, List<Term> arguments) {
        if (call.callee() instanceof Definition own) {
            return own.bind(call.function(), arguments);
        }
        Type target = call.target();
        if (target == null) {
            return Functions.bind(call.function(), arguments);
        }
        return call.function().equals("try_cast")
                ? Casts.bindLeniently(arguments.get(0), target)
                : Casts.bind(arguments.get(0), target);
    }

    /** A null without a type is BOOLEAN as a condition, and elsewhere has the type of the first value beside it. */
    private static List<Term> withTypedNulls(Syntax.Call call, List<@Nullable Term> arguments) {
        Type beside = call.target();
        for (int i = 0; beside == null && i < arguments.size(); i++) {
            Term argument = arguments.get(i);
            if (argument != null && !SpecialForms.isCondition(call.function(), i, arguments.size())) {
                beside = argument.type();
            }
        }
        List<Term> typed = new ArrayList<>(arguments.size());
        for (Term argument : arguments) {
            if (argument != null) {
                typed.add(argument);
            } else if (SpecialForms.isCondition(call.function(), typed.size(), arguments.size())) {
                typed.add(Term.constant(null, Type.BOOLEAN));
            } else if (beside != null) {
                typed.add(Term.constant(null, beside));
            } else {
                throw untypedNull();
            }
        }
        return typed;
    }

    private static boolean isUntyped(Syntax syntax) {
        return syntax instanceof Syntax.Literal literal && literal.type() == null;
    }

    private static SluiceException untypedNull() {
        return new SluiceException(TYPE_MISMATCH, "nothing tells the type of a null. Name it: lit(null, type).");
    }
}
