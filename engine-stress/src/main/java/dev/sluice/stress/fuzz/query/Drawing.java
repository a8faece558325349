package dev.sluice.stress.fuzz.query;

import static dev.sluice.dsl.Expressions.param;

import dev.sluice.stress.fuzz.data.Choices;
import dev.sluice.stress.fuzz.data.Sql;
import dev.sluice.type.Type;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What the parts of one random query share: its choices, its column names and its parameters. One thread. */
final class Drawing {
    private final Choices choices;
    private final Map<String, @Nullable Object> parameters = new HashMap<>();
    private int names;

    Drawing(Choices choices) {
        this.choices = choices;
    }

    Choices choices() {
        return choices;
    }

    /** A name that the query has nowhere else. */
    String newName(boolean rounded) {
        return Step.name("c" + names++, rounded);
    }

    /** A constant that the plan takes as a parameter, and the SQL as a literal. */
    Term parameter(@Nullable Object value, Type type) {
        String name = "p" + parameters.size();
        parameters.put(name, value);
        return Term.leaf(param(name, type), Sql.literal(value, type), type);
    }

    Map<String, @Nullable Object> parameters() {
        return parameters;
    }
}
