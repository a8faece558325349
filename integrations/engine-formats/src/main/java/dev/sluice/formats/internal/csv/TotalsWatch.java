package dev.sluice.formats.internal.csv;

import java.util.ArrayList;
import java.util.List;
import java.util.function.LongSupplier;

/**
 * Sees all the cells of a file on their way to the profiles, and finds rows of totals by their arithmetic. A row stands out
 * if its label has a word such as Total, or if its first cell is empty or the first word below values. Such rows are totals
 * if, in some column, they add up to what the other rows do. For one thread.
 */
final class TotalsWatch {
    private static final double ROUNDING = 1e-11;

    private final NumberParser number = new NumberParser();
    private final List<Sums> sums = new ArrayList<>();
    private final LongSupplier line;
    private boolean blank;
    private boolean labelled;
    private boolean odd;
    private long lastLineOfNumbers;

    TotalsWatch(LongSupplier line) {
        this.line = line;
    }

    /** {@code next} leads to {@code profile}. */
    RowParser.Cells watch(int column, ColumnProfile profile, RowParser.Cells next) {
        Sums withPoint = new Sums();
        Sums withComma = new Sums();
        sums.addAll(List.of(withPoint, withComma));
        return (row, text, start, end, quoted) -> {
            boolean belowValues = profile.hasValues() && !profile.hasWords();
            next.set(row, text, start, end, quoted);
            int from = Words.trimStart(text, start, end);
            int to = Words.trimEnd(text, from, end);
            if (column == 0) {
                blank = true;
                odd = from == to || (belowValues && profile.hasWords());
            }
            if (from == to) {
                return;
            }
            if (blank) {
                blank = false;
                labelled = Words.mentionsTotal(text, from, to);
            }
            if (profile.mayBeNumbers('.') && number.parse(text, from, to, '.')) {
                withPoint.add(number.toDouble());
            }
            if (profile.mayBeNumbers(',') && number.parse(text, from, to, ',')) {
                withComma.add(number.toDouble());
            }
        };
    }

    /**
     * The lines of the totals, in order, or none. Subtotals without a grand total count only {@code onRequest}, since
     * statistics often have Total as one category among others.
     */
    List<Long> lines(boolean onRequest) {
        return sums.stream()
                .filter(column -> column.hasGrandTotal() || (onRequest && column.hasSubtotals()))
                .map(column -> column.lines)
                .findFirst()
                .orElse(List.of());
    }

    /** One column under one decimal separator. */
    private final class Sums {
        private final List<Long> lines = new ArrayList<>();
        private long addends;
        private double ordinary;
        private double standingOut;
        private double lastStandingOut;
        private boolean allLabelled = true;

        void add(double value) {
            lastLineOfNumbers = line.getAsLong();
            if (labelled || (odd && value != 0)) {
                lines.add(lastLineOfNumbers);
                standingOut += value;
                lastStandingOut = value;
                allLabelled &= labelled;
            } else if (value != 0) {
                ordinary += value;
                addends++;
            }
        }

        /** Without a label, chance is ruled out by more addends and by the row's place. */
        boolean hasGrandTotal() {
            boolean plausible = allLabelled || (addends > 2 && lines.get(lines.size() - 1) == lastLineOfNumbers);
            return plausible && isSum(lastStandingOut) && (isSum(standingOut) || isSum(standingOut / 2));
        }

        boolean hasSubtotals() {
            return allLabelled && isSum(standingOut);
        }

        private boolean isSum(double value) {
            return addends > 1 && Math.abs(value - ordinary) < ROUNDING * Math.abs(ordinary);
        }
    }
}
