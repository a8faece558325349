package dev.sluice.formats.internal.csv;

import java.util.List;

/** Recognises spaces and fixed words in a cell, without making a string of it. */
public final class Words {
    /** What is null in a column of numbers, dates or booleans, unless the user lists the spellings. */
    public static final List<String> NULLS = List.of("NA", "N/A", "n/a", "#N/A", "NULL", "null", "None", "\\N");

    private static final List<String> TOTALS =
            List.of("total", "totals", "subtotal", "grand total", "sum", "summe", "gesamt", "totaal", "totale");
    private static final List<String> SPREADSHEET_ERRORS =
            List.of("#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!", "#SPILL!", "#CALC!", "#ERROR!");
    private static final int EXCERPT_LENGTH = 60;

    private Words() {}

    static boolean isSpace(char c) {
        return c == ' ' || c == '\t' || c == '\u00a0';
    }

    static int trimStart(char[] text, int from, int to) {
        int start = from;
        while (start < to && isSpace(text[start])) {
            start++;
        }
        return start;
    }

    static int trimEnd(char[] text, int from, int to) {
        int end = to;
        while (end > from && isSpace(text[end - 1])) {
            end--;
        }
        return end;
    }

    /** Which of the words the cell is, or -1. */
    static int indexOf(List<String> words, char[] text, int from, int to) {
        for (int index = 0; index < words.size(); index++) {
            String word = words.get(index);
            if (word.length() == to - from) {
                int at = from;
                while (at < to && text[at] == word.charAt(at - from)) {
                    at++;
                }
                if (at == to) {
                    return index;
                }
            }
        }
        return -1;
    }

    static boolean startsWithAny(List<String> starts, char[] text, int from, int to) {
        for (int index = 0; index < starts.size(); index++) {
            if (indexOf(
                            starts,
                            text,
                            from,
                            Math.min(to, from + starts.get(index).length()))
                    >= 0) {
                return true;
            }
        }
        return false;
    }

    /** Whether the cell is the lower-case word, in any case. */
    static boolean is(String word, char[] text, int from, int to) {
        return word.length() == to - from && starts(word, text, from, to);
    }

    /** Whether the cell is the start of the lower-case word, in any case. */
    static boolean starts(String word, char[] text, int from, int to) {
        int at = from;
        while (at < to && at - from < word.length() && Character.toLowerCase(text[at]) == word.charAt(at - from)) {
            at++;
        }
        return at == to;
    }

    static boolean isTrue(char[] text, int from, int to) {
        return is("true", text, from, to) || is("yes", text, from, to);
    }

    static boolean isFalse(char[] text, int from, int to) {
        return is("false", text, from, to) || is("no", text, from, to);
    }

    static boolean isTotal(char[] text, int start, int end) {
        int from = trimStart(text, start, end);
        int to = trimEnd(text, from, end > from && text[end - 1] == ':' ? end - 1 : end);
        if (from == to || NumberParser.isDigit(text[from])) {
            return false;
        }
        for (String word : TOTALS) {
            if (is(word, text, from, to)) {
                return true;
            }
        }
        return false;
    }

    /** Whether a trimmed cell is All, or its first or last word is one for a total. */
    static boolean mentionsTotal(char[] text, int from, int to) {
        int firstEnd = from;
        while (firstEnd < to && !isSpace(text[firstEnd])) {
            firstEnd++;
        }
        int lastStart = to;
        while (lastStart > from && !isSpace(text[lastStart - 1])) {
            lastStart--;
        }
        return isTotal(text, from, firstEnd) || isTotal(text, lastStart, to) || is("all", text, from, to);
    }

    /** Whether a cell that is not empty is what a spreadsheet shows for a formula that failed. */
    static boolean isSpreadsheetError(char[] text, int from, int to) {
        return text[from] == '#' && indexOf(SPREADSHEET_ERRORS, text, from, to) >= 0;
    }

    /** The cell as an error shows it. */
    static String excerpt(char[] text, int from, int to) {
        return excerpt(new String(text, from, to - from));
    }

    static String excerpt(String cell) {
        return '"' + (cell.length() > EXCERPT_LENGTH ? cell.substring(0, EXCERPT_LENGTH) + "..." : cell) + '"';
    }
}
