package dev.sluice.sql.internal.calcite;

import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.expression.ScalarFunction;
import dev.sluice.expression.UserAggregate;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.calcite.sql.parser.SqlParserPos;

/** Finds functions by name, whatever its case. A user's hides the engine's. Thread-safe. */
final class Callees {
    private static final Set<String> CLOCKS = Set.of(
            "now",
            "current_date",
            "current_time",
            "current_timestamp",
            "localtime",
            "localtimestamp",
            "clock_timestamp",
            "statement_timestamp",
            "transaction_timestamp");

    /** PostgreSQL's names for what the engine calls otherwise. */
    private static final Map<String, String> SYNONYMS = Map.of(
            "every",
            "bool_and",
            "array_append",
            "list_append",
            "array_cat",
            "list_concat",
            "array_position",
            "list_position");

    /** PostgreSQL's functions that the engine lacks, and those that do their work with other arguments. */
    private static final Map<String, String> STAND_INS = Map.of(
            "to_char", "format_timestamp",
            "to_date", "parse_timestamp",
            "age", "date_diff",
            "array_length", "cardinality");

    private final Map<String, Callee> known = new ConcurrentHashMap<>();

    Callees(Collection<ScalarFunction> functions, Collection<UserAggregate<?>> aggregates) {
        functions.forEach(function -> add(new Callee(function.toString(), Callee.Sort.SCALAR, function, null)));
        aggregates.forEach(aggregate -> add(new Callee(aggregate.name(), Callee.Sort.AGGREGATE, null, aggregate)));
    }

    /** Refuses the names that would read the clock. */
    static void refuseClock(String name, SqlParserPos position) {
        if (CLOCKS.contains(name.toLowerCase(Locale.ROOT))) {
            throw Errors.at(
                    ErrorCode.UNSUPPORTED_SQL,
                    position,
                    name + " is not supported, since a plan may run at any time. Pass the time as a parameter");
        }
    }

    Callee find(String spelling, SqlParserPos position) {
        return known.computeIfAbsent(
                spelling.toLowerCase(Locale.ROOT), name -> builtIn(SYNONYMS.getOrDefault(name, name), position));
    }

    private void add(Callee callee) {
        if (known.put(callee.name().toLowerCase(Locale.ROOT), callee) != null) {
            throw new SluiceException(ErrorCode.INVALID_ARGUMENT, "two functions are named \"" + callee.name() + "\"");
        }
    }

    /** The engine lists no names, but its error for a call without arguments tells whether it has one. */
    private Callee builtIn(String name, SqlParserPos position) {
        refuseClock(name, position);
        List<String> near = new ArrayList<>();
        for (Callee.Sort sort : Callee.Sort.values()) {
            Callee callee = Callee.builtIn(name, sort);
            try {
                callee.resultType(List.of());
            } catch (SluiceException error) {
                if (error.safeMessage().contains("function \"" + name + "\" in [")) {
                    Errors.suggestion(error).ifPresent(near::add);
                    continue;
                }
            }
            return callee;
        }
        if (STAND_INS.containsKey(name)) {
            throw Errors.at(
                    ErrorCode.UNSUPPORTED_SQL, position, name + " is not supported. See " + STAND_INS.get(name));
        }
        near.addAll(known.keySet());
        throw Errors.invalid(position, "no function \"" + name + "\"" + Errors.nearMiss(name, near));
    }
}
