package dev.sluice.formats.internal.csv;

import dev.sluice.formats.internal.csv.ColumnProfile.Doubt;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Sees the cells on their way to the profiles, and notices a footer as wide as the table: a few last rows with empty cells,
 * whose words alone keep the first column from being numbers or dates. For one thread.
 */
final class FooterWatch {
    private static final int MAX_FOOTER_ROWS = 5;

    private final Supplier<String> place;
    private long values;
    private long rowsSinceWord;
    private boolean startsFilled;
    private boolean hasGap;
    private @Nullable Doubt firstWord;

    FooterWatch(Supplier<String> place) {
        this.place = place;
    }

    RowParser.Cells watch(int column, ColumnProfile profile) {
        return (row, text, from, to, quoted) -> {
            profile.set(row, text, from, to, quoted);
            boolean blank = RowParser.isBlank(text, from, to);
            if (column > 0) {
                hasGap |= startsFilled && blank;
                return;
            }
            startsFilled = !blank;
            if (startsFilled) {
                hasGap = false;
                if (!profile.hasWords()) {
                    values++;
                } else if (rowsSinceWord++ == 0 && !NumberParser.isDigit(text[from])) {
                    firstWord = new Doubt(Words.excerpt(text, from, to), place.get());
                }
            }
        };
    }

    /** The first cell of the footer, if the rows seen so far end in one. */
    @Nullable
    Doubt footer() {
        return hasGap && rowsSinceWord <= MAX_FOOTER_ROWS && rowsSinceWord < values ? firstWord : null;
    }
}
