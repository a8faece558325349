package dev.sluice.sql.internal.algebra;

import dev.sluice.type.Type;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** Makes the symbols of one query. One thread. */
public final class Symbols {
    private final Set<String> taken = new HashSet<>();
    private final Map<String, Integer> lastSuffix = new HashMap<>();

    /** A symbol with the hint as its name, or with a number after it. Plans are printed for logs, so a hint holds no data. */
    public Symbol next(String hint, Type type) {
        String name = hint;
        while (!taken.add(name)) {
            name = hint + "_" + (1 + lastSuffix.merge(hint, 1, Integer::sum));
        }
        return new Symbol(taken.size(), name, type);
    }
}
