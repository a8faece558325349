package dev.sluice.sql.internal.optimize;

import dev.sluice.sql.internal.algebra.Scalar;
import dev.sluice.sql.internal.algebra.Scalars;
import dev.sluice.sql.internal.algebra.Symbol;
import java.util.Set;
import java.util.function.Function;

/** A guess at a relation's rows. A column's figures are worked out only when they are asked for, as that can cost a pass over it. */
record Estimate(double rows, Function<Symbol, Spread> columns) {
    /**
     * A guess at one column's values.
     *
     * @param domain how many different ones its table has
     * @param distinct how many are left
     * @param counted whether those two are from statistics; if not, the column is taken for a key
     * @param tableRows how many rows its table has
     * @param min on the scale of {@link Positions}, or NaN
     */
    record Spread(double domain, double distinct, boolean counted, double tableRows, double min, double max) {
        static Spread unknown(double rows) {
            return new Spread(rows, rows, false, rows, Double.NaN, Double.NaN);
        }

        Spread within(double values, double low, double high) {
            return new Spread(domain, Math.max(1, Math.min(distinct, values)), counted, tableRows, low, high);
        }
    }

    Estimate {
        rows = Math.max(1, Math.min(rows, 1e100));
    }

    static Estimate of(double rows) {
        return new Estimate(rows, symbol -> Spread.unknown(Math.max(1, rows)));
    }

    Spread column(Symbol symbol) {
        Spread spread = columns.apply(symbol);
        return spread.within(rows, spread.min, spread.max);
    }

    /** A function of one column is taken to have as many values as that column. */
    Spread value(Scalar scalar) {
        if (scalar instanceof Scalar.Reference reference) {
            return column(reference.symbol());
        }
        Set<Symbol> used = Scalars.symbols(scalar);
        if (used.size() > 1) {
            return Spread.unknown(rows);
        }
        Spread source =
                used.isEmpty() ? Spread.unknown(1) : column(used.iterator().next());
        return new Spread(source.domain, source.distinct, false, source.tableRows, Double.NaN, Double.NaN);
    }

    Estimate times(double factor) {
        return new Estimate(rows * factor, columns);
    }

    Estimate with(Symbol symbol, Spread spread) {
        return new Estimate(rows, each -> each.equals(symbol) ? spread : columns.apply(each));
    }
}
