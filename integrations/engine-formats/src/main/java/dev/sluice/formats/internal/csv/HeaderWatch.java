package dev.sluice.formats.internal.csv;

import static dev.sluice.error.ErrorCode.AMBIGUOUS_FILE;

import dev.sluice.error.SluiceException;
import java.util.List;

/** Sees the cells on their way to the profiles, and refuses a row that repeats the header. For one thread. */
final class HeaderWatch {
    private static final char BYTE_ORDER_MARK = '\ufeff';

    private final List<String> names;
    private int matches;
    private boolean differs;

    HeaderWatch(List<String> names) {
        this.names = names;
    }

    RowParser.Cells watch(int column, RowParser.Cells next) {
        List<String> name = List.of(names.get(column));
        return (row, text, start, end, quoted) -> {
            next.set(row, text, start, end, quoted);
            if (column == 0) {
                matches = 0;
                differs = false;
            }
            int from = Words.trimStart(text, start < end && text[start] == BYTE_ORDER_MARK ? start + 1 : start, end);
            if (!differs && from < end) {
                differs = Words.indexOf(name, text, from, Words.trimEnd(text, from, end)) < 0;
                matches++;
            }
            if (column == names.size() - 1 && !differs && matches > 1) {
                throw new SluiceException(
                        AMBIGUOUS_FILE,
                        "the header comes again, as where files were joined. Read them as a folder, or set"
                                + " skipRowsStartingWith and schema; if the row is data, set header");
            }
        };
    }
}
