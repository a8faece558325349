package dev.sluice.internal.evaluate;

import dev.sluice.connector.ColumnFilter;
import dev.sluice.internal.filter.ColumnOrder;
import dev.sluice.internal.vector.Layout;
import dev.sluice.type.Type;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Finds the conditions that say exactly what a {@link ColumnFilter} says, for which there are faster ways to run. */
public final class ColumnFilters {
    private static final Map<String, String> MIRRORED =
            Map.of("eq", "eq", "lt", "gt", "le", "ge", "gt", "lt", "ge", "le");

    private ColumnFilters() {}

    /** The filter that keeps the rows for which a folded condition is true; null if there is none. */
    public static @Nullable ColumnFilter of(Term condition) {
        List<Term> arguments = condition.arguments();
        if (condition.form() == Term.Form.IN) {
            return isColumn(arguments.get(0)) ? list(condition) : null;
        }
        if (condition.form() != Term.Form.CALL) {
            return null;
        }
        String mirrored = MIRRORED.get(condition.name());
        if (mirrored != null) {
            return isColumn(arguments.get(0))
                    ? comparison(arguments.get(0), condition.name(), arguments.get(1))
                    : comparison(arguments.get(1), mirrored, arguments.get(0));
        }
        if (arguments.size() != 1 || !isColumn(arguments.get(0))) {
            return null;
        }
        return switch (condition.name()) {
            case "is_null" -> new ColumnFilter.IsNull(arguments.get(0).name());
            case "is_not_null" -> new ColumnFilter.IsNotNull(arguments.get(0).name());
            default -> null;
        };
    }

    /** The order of two columns that a folded condition asks for; null if it is not that. */
    public static @Nullable ColumnOrder orderOf(Term condition) {
        if (condition.form() != Term.Form.CALL || condition.arguments().size() != 2) {
            return null;
        }
        Term left = condition.arguments().get(0);
        Term right = condition.arguments().get(1);
        if (!isColumn(left)
                || !isColumn(right)
                || !left.type().equals(right.type())
                || Layout.of(left.type()) != Layout.LONG) {
            return null;
        }
        return switch (condition.name()) {
            case "lt" -> new ColumnOrder(left.name(), right.name(), true);
            case "ge" -> new ColumnOrder(left.name(), right.name(), false);
            case "gt" -> new ColumnOrder(right.name(), left.name(), true);
            case "le" -> new ColumnOrder(right.name(), left.name(), false);
            default -> null;
        };
    }

    /** Adds a filter to a list, where a lower and an upper bound on one column become one range. */
    public static void add(List<ColumnFilter> filters, ColumnFilter filter) {
        for (int i = 0; filter instanceof ColumnFilter.Range added && i < filters.size(); i++) {
            if (filters.get(i) instanceof ColumnFilter.Range earlier
                    && earlier.column().equals(added.column())) {
                ColumnFilter.Range lower = earlier.high() == null ? earlier : added;
                ColumnFilter.Range upper = earlier.high() == null ? added : earlier;
                if (lower.high() == null && upper.low() == null) {
                    filters.set(
                            i,
                            new ColumnFilter.Range(
                                    added.column(),
                                    lower.low(),
                                    lower.lowInclusive(),
                                    upper.high(),
                                    upper.highInclusive()));
                    return;
                }
            }
        }
        filters.add(filter);
    }

    /** The members of a folded IN that are not null. */
    static ColumnFilter.In list(Term in) {
        List<Object> values = new ArrayList<>();
        for (Term member : in.arguments().subList(1, in.arguments().size())) {
            Object value = member.value();
            if (value != null) {
                values.add(value);
            }
        }
        return new ColumnFilter.In(in.arguments().get(0).name(), values);
    }

    private static @Nullable ColumnFilter comparison(Term column, String operator, Term constant) {
        Object value = constant.value();
        if (!isColumn(column) || value == null) {
            return null;
        }
        Type type = column.type();
        boolean isLower = operator.equals("gt") || operator.equals("ge");
        boolean inclusive = operator.equals("ge") || operator.equals("le");
        Object bound = Constants.exactly(value, type);
        if (operator.equals("eq")) {
            return bound == null ? null : equalTo(column, bound);
        }
        if (bound == null && !type.isFloatingPoint()) {
            // Among integers, x > 2.5 is x >= 3.
            bound = Constants.rounded(value, type, isLower ? RoundingMode.CEILING : RoundingMode.FLOOR);
            inclusive = true;
        }
        if (bound == null) {
            return null;
        }
        return isLower
                ? new ColumnFilter.Range(column.name(), bound, inclusive, null, false)
                : new ColumnFilter.Range(column.name(), null, false, bound, inclusive);
    }

    private static ColumnFilter equalTo(Term column, Object value) {
        return Layout.of(column.type()).isFixed()
                ? new ColumnFilter.Range(column.name(), value, true, value, true)
                : new ColumnFilter.In(column.name(), List.of(value));
    }

    private static boolean isColumn(Term term) {
        return term.form() == Term.Form.COLUMN;
    }
}
