package dev.sluice.internal.function;

import static dev.sluice.error.ErrorCode.INVALID_ARGUMENT;
import static dev.sluice.error.ErrorCode.TYPE_MISMATCH;

import dev.sluice.error.SluiceException;
import dev.sluice.internal.evaluate.Term;
import dev.sluice.internal.function.kernel.Definition;
import dev.sluice.internal.function.kernel.Family;
import dev.sluice.internal.function.math.MathFunctions;
import dev.sluice.internal.function.nested.ListFunctions;
import dev.sluice.internal.function.nested.RecordFunctions;
import dev.sluice.internal.function.string.BinaryFunctions;
import dev.sluice.internal.function.string.PatternFunctions;
import dev.sluice.internal.function.string.StringFunctions;
import dev.sluice.internal.function.time.TimeArithmetic;
import dev.sluice.internal.function.time.TimeFunctions;
import dev.sluice.internal.text.Names;
import dev.sluice.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The catalog of every built-in function, operator and special form. A new family is one more line. Immutable. */
final class Functions {
    private static final Family OPERATORS = Operators.family();
    private static final Map<String, List<Definition>> OPERATORS_BY_NAME = index(List.of(OPERATORS));

    /** Loaded on first need, so that a query with only operators does not link hundreds of kernels. */
    private static final class Library {
        static final List<Family> FAMILIES = List.of(
                // In the order of the reference, which is also the order in which forms of one name are tried.
                OPERATORS,
                Conditionals.family(),
                StringFunctions.family(term -> Casts.bind(term, Type.VARCHAR)),
                PatternFunctions.family(),
                BinaryFunctions.family(),
                MathFunctions.family(),
                TimeFunctions.family(),
                TimeArithmetic.family(),
                ListFunctions.family(),
                RecordFunctions.family());
        static final Map<String, List<Definition>> BY_NAME = index(FAMILIES);
    }

    private Functions() {}

    static List<Family> families() {
        return Library.FAMILIES;
    }

    static Term bind(String name, List<Term> arguments) {
        List<Definition> operators = OPERATORS_BY_NAME.get(name);
        if (operators != null) {
            try {
                return bindFirst(operators, name, arguments);
            } catch (SluiceException e) {
                requireMismatch(e);
            }
        }
        List<Definition> forms = Library.BY_NAME.get(name);
        if (forms == null) {
            throw new SluiceException(INVALID_ARGUMENT, Names.notFound("function", name, Library.BY_NAME.keySet()));
        }
        return bindFirst(forms, name, arguments);
    }

    /** If no form takes the arguments, the error is that of the first. */
    private static Term bindFirst(List<Definition> forms, String name, List<Term> arguments) {
        List<SluiceException> refusals = new ArrayList<>();
        for (Definition form : forms) {
            try {
                return form.bind(name, arguments);
            } catch (SluiceException e) {
                refusals.add(requireMismatch(e));
            }
        }
        throw refusals.get(0);
    }

    private static SluiceException requireMismatch(SluiceException failure) {
        if (failure.code() != TYPE_MISMATCH) {
            throw failure;
        }
        return failure;
    }

    private static Map<String, List<Definition>> index(List<Family> families) {
        Map<String, List<Definition>> byName = new TreeMap<>();
        for (Family family : families) {
            for (Family.Entry entry : family.entries()) {
                byName.computeIfAbsent(entry.name(), name -> new ArrayList<>()).add(entry.definition());
            }
        }
        return byName;
    }
}
