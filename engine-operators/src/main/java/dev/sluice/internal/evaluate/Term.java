package dev.sluice.internal.evaluate;

import static java.util.Objects.requireNonNull;

import dev.sluice.internal.expression.Syntax;
import dev.sluice.internal.expression.SyntaxText;
import dev.sluice.operator.TaskContext;
import dev.sluice.type.Type;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * An expression whose names and types are resolved. Equal terms have equal values, which is how shared subexpressions
 * are found. Immutable.
 */
public final class Term {
    /** How a term is evaluated. Every function and operator is a {@link #CALL}; the forms after it skip arguments. */
    public enum Form {
        COLUMN,
        CONSTANT,
        PARAMETER,
        CALL,
        AND,
        OR,
        /** Pairs of a condition and a value, then the value for all other rows. */
        CASE,
        COALESCE,
        /** An operand, then constants and parameters. */
        IN
    }

    /** What a call runs. The identity tells apart functions that share a name. */
    private record Callee(
            Kernel kernel,
            @Nullable Object identity,
            boolean deterministic,
            @Nullable TaskContext task) {}

    /** The built-in functions that test values, and never fail. */
    static final Set<String> TESTS = Set.of("eq", "ne", "lt", "le", "gt", "ge", "not", "is_null", "is_not_null");

    private final Form form;
    private final String name;
    private final Type type;
    private final List<Term> arguments;
    private final @Nullable Object value;
    private final @Nullable Callee callee;
    private final @Nullable Syntax written;
    private final int hash;

    private Term(
            Form form,
            String name,
            Type type,
            List<Term> arguments,
            @Nullable Object value,
            @Nullable Callee callee,
            @Nullable Syntax written) {
        this.form = form;
        this.name = name;
        this.type = type;
        this.arguments = List.copyOf(arguments);
        this.value = value;
        this.callee = callee;
        this.written = written;
        this.hash = Arrays.deepHashCode(new Object[] {form, name, type.kind(), arguments, value});
    }

    public static Term column(String name, Type type) {
        return new Term(Form.COLUMN, name, type, List.of(), null, null, null);
    }

    /** The value is in the form that {@link dev.sluice.internal.expression.Literals#normalize} gives. */
    public static Term constant(@Nullable Object value, Type type) {
        return new Term(Form.CONSTANT, "", type, List.of(), value, null, null);
    }

    public static Term parameter(String name, Type type) {
        return new Term(Form.PARAMETER, name, type, List.of(), null, null, null);
    }

    /** The name and the types must determine what the kernel computes. */
    public static Term call(String function, Type type, List<Term> arguments, Kernel kernel) {
        return new Term(Form.CALL, function, type, arguments, null, new Callee(kernel, null, true, null), null);
    }

    public static Term special(Form form, Type type, List<Term> arguments) {
        return new Term(form, "", type, arguments, null, null, null);
    }

    /** The same term, which errors will name by the given text. */
    public Term writtenAs(@Nullable Syntax syntax) {
        return new Term(form, name, type, arguments, value, callee, syntax);
    }

    /** The same call, which is made anew for each row and each use: never folded, shared or cached. */
    public Term nondeterministic() {
        return with(new Callee(kernel(), new Object(), false, null));
    }

    /** The same call, of a function that its name does not determine. */
    public Term identifiedBy(Object function) {
        return with(new Callee(kernel(), function, true, null));
    }

    Term inTask(TaskContext task) {
        return callee == null ? this : with(new Callee(callee.kernel, callee.identity, callee.deterministic, task));
    }

    Term withArguments(List<Term> replacements) {
        return new Term(form, name, type, replacements, value, callee, written);
    }

    public Form form() {
        return form;
    }

    /** The name of a column, parameter or function. */
    public String name() {
        return name;
    }

    public Type type() {
        return type;
    }

    public List<Term> arguments() {
        return arguments;
    }

    /** The value of a constant. */
    public @Nullable Object value() {
        return value;
    }

    public @Nullable Syntax written() {
        return written;
    }

    Kernel kernel() {
        return requireNonNull(callee, "only a call has a kernel").kernel;
    }

    TaskContext task() {
        return requireNonNull(requireNonNull(callee).task, "only a folded call has a task");
    }

    /** Whether equal arguments give this term equal values. */
    boolean isDeterministic() {
        return callee == null || callee.deterministic;
    }

    /** Whether the name and the types of a call say what it computes. */
    boolean isBuiltIn() {
        return identity() == null;
    }

    /** The arguments that are computed for each row, which the list of an IN is not. */
    List<Term> operands() {
        return form == Form.IN ? arguments.subList(0, 1) : arguments;
    }

    /** About how many passes over a batch evaluating this takes. */
    public int cost() {
        int cost = 1;
        for (Term operand : operands()) {
            cost += operand.cost();
        }
        return cost;
    }

    /** False only if no row can make it raise an error. */
    public boolean canFail() {
        if (form == Form.CALL && !(isBuiltIn() && TESTS.contains(name))) {
            return true;
        }
        for (Term operand : operands()) {
            if (operand.canFail()) {
                return true;
            }
        }
        return false;
    }

    /** Adds the names of the columns that this reads. */
    public void addColumnsTo(Set<String> columns) {
        if (form == Form.COLUMN) {
            columns.add(name);
        }
        for (Term operand : operands()) {
            operand.addColumnsTo(columns);
        }
    }

    @Override
    public boolean equals(@Nullable Object other) {
        if (this == other) {
            return true;
        }
        if (!(other instanceof Term that && hash == that.hash && sameHead(that))) {
            return false;
        }
        // Not List.equals, which would take three frames of the stack for each level.
        for (int i = 0; i < arguments.size(); i++) {
            if (!arguments.get(i).equals(that.arguments.get(i))) {
                return false;
            }
        }
        return true;
    }

    @Override
    public int hashCode() {
        return hash;
    }

    /** The text for errors, without the values of literals. */
    @Override
    public String toString() {
        return written == null ? name : SyntaxText.redacted(written);
    }

    private Term with(Callee replacement) {
        return new Term(form, name, type, arguments, value, replacement, written);
    }

    private @Nullable Object identity() {
        return callee == null ? null : callee.identity;
    }

    private boolean sameHead(Term that) {
        return form == that.form
                && Objects.equals(identity(), that.identity())
                && name.equals(that.name)
                && type.equals(that.type)
                && arguments.size() == that.arguments.size()
                && Objects.deepEquals(value, that.value);
    }
}
