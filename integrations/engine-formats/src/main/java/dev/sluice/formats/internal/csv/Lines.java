package dev.sluice.formats.internal.csv;

/** Finds line breaks, which are LF, CRLF or a lone CR. */
final class Lines {
    private Lines() {}

    /** The breaks before {@code end}. */
    static int count(String text, int end) {
        int breaks = 0;
        for (int at = text.indexOf('\n'); at >= 0 && at < end; at = text.indexOf('\n', at + 1)) {
            breaks++;
        }
        for (int at = text.indexOf('\r'); at >= 0 && at < end; at = text.indexOf('\r', at + 1)) {
            if (!text.startsWith("\n", at + 1)) {
                breaks++;
            }
        }
        return breaks;
    }

    /** Where the text is after so many lines from {@code from}, or its length. */
    static int skip(String text, int from, long lines) {
        int at = from;
        for (long left = lines; left > 0 && at < text.length(); ) {
            char c = text.charAt(at++);
            if (c == '\n' || (c == '\r' && !text.startsWith("\n", at))) {
                left--;
            }
        }
        return at;
    }

    /** Where the last line that ends in a range does, or 0. A CR that ends the text may be half a break, and is none. */
    static int lastEnd(String text, int from, int to) {
        for (int end = to; end > from; end--) {
            char c = text.charAt(end - 1);
            if (c == '\n' || (c == '\r' && end < text.length())) {
                return end;
            }
        }
        return 0;
    }
}
