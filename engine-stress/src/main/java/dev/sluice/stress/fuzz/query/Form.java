package dev.sluice.stress.fuzz.query;

import static java.util.stream.Collectors.joining;

import dev.sluice.type.Type;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * One way to call a function: the kinds of its arguments, and the SQL for the call.
 *
 * @param parameters each the name of a {@link Parameter} or a type, or string literals with {@code |} between them
 */
record Form(String name, List<String> parameters, boolean rounded, Spelling spelling) {
    private static final Pattern PLACEHOLDER = Pattern.compile("\\$(\\d|\\*)");

    /** Writes a call in SQL, or answers null if DuckDB cannot compute it for these types. */
    @FunctionalInterface
    interface Spelling {
        @Nullable
        String of(List<Term> arguments, Type result);
    }

    /** A function that DuckDB has under the same name. */
    static Form exact(String signature) {
        return exact(signature, signature.substring(0, signature.indexOf('(')) + "($*)");
    }

    /** In the template, {@code $1} is the first argument and {@code $*} is all of them. */
    static Form exact(String signature, String template) {
        return exact(signature, (arguments, result) -> fill(template, arguments));
    }

    static Form exact(String signature, Spelling spelling) {
        int open = signature.indexOf('(');
        String inside = signature.substring(open + 1, signature.length() - 1);
        List<String> parameters = inside.isEmpty() ? List.of() : List.of(inside.split(", "));
        return new Form(signature.substring(0, open), parameters, false, spelling);
    }

    /** This form, with a result whose last digits depend on the algorithm. */
    Form approximate() {
        return new Form(name, parameters, true, spelling);
    }

    /** This form, where DuckDB would answer an overflow with infinity. */
    Form finite() {
        return new Form(name, parameters, rounded, (arguments, result) -> {
            String sql = spelling.of(arguments, result);
            return sql == null
                    ? null
                    : ExactSql.finite(sql, arguments.stream().map(Term::sql).toList());
        });
    }

    static String fill(String template, List<Term> arguments) {
        return PLACEHOLDER.matcher(template).replaceAll(match -> {
            String which = match.group(1);
            return Matcher.quoteReplacement(
                    which.equals("*")
                            ? arguments.stream().map(Term::sql).collect(joining(", "))
                            : arguments.get(Integer.parseInt(which) - 1).sql());
        });
    }
}
