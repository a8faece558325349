package dev.sluice.internal.evaluate;

import dev.sluice.type.Type;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A date plus an interval is a timestamp, so {@code day < DATE '2024-01-01' + INTERVAL '1 month'} casts the column for each
 * row. Where the constant is a midnight, comparing dates says the same, and a scan can take that as a filter.
 */
final class DateComparisons {
    private DateComparisons() {}

    /** The same test of a folded term on dates, or else the term itself. */
    static Term narrow(Term term) {
        if (term.form() != Term.Form.CALL
                || !term.isBuiltIn()
                || !Term.TESTS.contains(term.name())
                || term.arguments().size() != 2) {
            return term;
        }
        Term left = asDate(term.arguments().get(0));
        Term right = asDate(term.arguments().get(1));
        // The kernel compares days as it does microseconds.
        return left == null || right == null ? term : term.withArguments(List.of(left, right));
    }

    private static @Nullable Term asDate(Term timestamp) {
        if (timestamp.value() instanceof LocalDateTime time
                && time.toLocalTime().equals(LocalTime.MIDNIGHT)) {
            return Term.constant(time.toLocalDate(), Type.DATE);
        }
        boolean castsDate = timestamp.form() == Term.Form.CALL
                && timestamp.isBuiltIn()
                && timestamp.name().equals("cast")
                && timestamp.type().equals(Type.TIMESTAMP)
                && timestamp.arguments().get(0).type().equals(Type.DATE);
        return castsDate ? timestamp.arguments().get(0) : null;
    }
}
