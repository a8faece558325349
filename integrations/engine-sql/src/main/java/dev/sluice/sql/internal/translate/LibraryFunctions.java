package dev.sluice.sql.internal.translate;

import static dev.sluice.sql.internal.algebra.Scalars.call;

import dev.sluice.sql.internal.algebra.Scalar;
import dev.sluice.type.Type;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.apache.calcite.sql.SqlFunction;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.fun.SqlLibraryOperators;
import org.apache.calcite.sql.fun.SqlPosixRegexOperator;

/** Translates the functions that Calcite knows by name alone, where the engine has one of the same meaning. */
final class LibraryFunctions {
    private static final Set<String> SAME_NAME = Set.of("""
            abs sign round sqrt cbrt exp power pow ln log2 log10 pi degrees radians sin cos tan asin acos atan atan2 \
            sinh cosh tanh upper lower initcap length char_length character_length octet_length ascii chr substring \
            replace reverse repeat lpad rpad left right split_part strpos starts_with ends_with md5 cardinality \
            last_day map_keys map_values map_entries""".split(" "));

    private static final Map<String, String> OTHER_NAME = Map.of(
            "truncate", "trunc",
            "translate3", "translate",
            "bitand", "bitwise_and",
            "bitor", "bitwise_or",
            "bitxor", "bitwise_xor",
            "&", "bitwise_and",
            "^", "bitwise_xor",
            "rlike", "regexp_like");

    private LibraryFunctions() {}

    static Scalar translate(SqlOperator operator, List<Scalar> arguments) {
        String name = operator.getName().toLowerCase(Locale.ROOT);
        if (SAME_NAME.contains(name) || OTHER_NAME.containsKey(name)) {
            return Nulls.call(OTHER_NAME.getOrDefault(name, name), arguments);
        }
        if (operator instanceof SqlPosixRegexOperator) {
            Scalar flags = Literals.text(operator.getKind() == SqlKind.POSIX_REGEX_CASE_SENSITIVE ? "c" : "i");
            Scalar matches = call("regexp_like", arguments.get(0), arguments.get(1), flags);
            return name.startsWith("negated") ? Predicates.not(matches) : matches;
        }
        if (operator.equals(SqlLibraryOperators.CONCAT_FUNCTION_WITH_NULL)) {
            return call("concat", arguments);
        }
        if (operator.equals(SqlLibraryOperators.CONCAT_FUNCTION)) {
            return arguments.stream().reduce(LibraryFunctions::append).orElseThrow();
        }
        return switch (name) {
            case "||" -> append(arguments.get(0), arguments.get(1));
            case "position" -> {
                Refusal.when(arguments.size() > 2, "POSITION with a start");
                yield call("position", arguments);
            }
            case "overlay" -> overlay(arguments);
            case "cot" -> call("divide", Literals.integer(1), Nulls.call("tan", arguments));
            case "rand" -> {
                Refusal.when(!arguments.isEmpty(), "RAND with a seed");
                yield call("random");
            }
            default -> throw Refusal.of((operator instanceof SqlFunction ? "the function " : "") + operator.getName());
        };
    }

    private static Scalar append(Scalar first, Scalar second) {
        return Nulls.call(first.type().kind() == Type.Kind.LIST ? "list_concat" : "append", first, second);
    }

    private static Scalar overlay(List<Scalar> arguments) {
        Scalar text = arguments.get(0);
        Scalar part = arguments.get(1);
        Scalar start = arguments.get(2);
        Scalar length = arguments.size() > 3 ? arguments.get(3) : call("length", part);
        Scalar one = Literals.integer(1);
        Scalar before = call("substring", text, one, Nulls.call("minus", start, one));
        return append(append(before, part), call("substring", text, Nulls.call("plus", start, length)));
    }
}
