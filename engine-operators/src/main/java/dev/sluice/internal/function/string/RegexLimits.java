package dev.sluice.internal.function.string;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Refuses the patterns that RE2/J would not compile in reasonable time and space. It writes counted repeats out in
 * full, so a short pattern that nests them can fill the heap. This reads only as much of the syntax as that depends on.
 */
final class RegexLimits {
    /** Of a pattern's text, and of its atoms once each counted repeat is written out. */
    static final int MAX_SIZE = 4_096;

    private static final Pattern TOKEN = Pattern.compile(
            "(?<quoted>\\\\Q.*?(?:\\\\E|\\z))|\\\\[pPx]\\{[^}]*}|\\\\."
                    + "|\\{(?<least>0|[1-9]\\d{0,3})(?:,(?<most>0|[1-9]\\d{0,3})?)?}|(?<flags>\\(\\?[imsU-]*\\))|.",
            Pattern.DOTALL);

    private static final Pattern IGNORING_CASE = Pattern.compile("\\(\\?[msU-]*i");
    private static final Pattern ESCAPE = Pattern.compile("\\\\(?:x\\{0*(\\p{XDigit}{1,6})}|(.))", Pattern.DOTALL);
    private static final Pattern UNFOLDABLE =
            Pattern.compile("[\\x{1C80}-\\x{1C88}]|[\\x00-\\x{1C88}]-[\\x{1C80}-\\x{10FFFF}]");

    private RegexLimits() {}

    /** RE2/J never ends its search for the other cases of U+1C80 to U+1C88, which are newer than its tables. */
    static boolean cannotFoldCase(String pattern, boolean ignoringCase) {
        if (!ignoringCase && !IGNORING_CASE.matcher(pattern).find()) {
            return false;
        }
        String plain = ESCAPE.matcher(pattern)
                .replaceAll(escape -> Matcher.quoteReplacement(
                        escape.group(1) == null
                                ? escape.group(2)
                                : Character.toString(
                                        Math.min(Integer.parseInt(escape.group(1), 16), Character.MAX_CODE_POINT))));
        return UNFOLDABLE.matcher(plain).find();
    }

    static boolean isTooLarge(String pattern) {
        if (pattern.length() > MAX_SIZE) {
            return true;
        }
        Deque<Long> groupStarts = new ArrayDeque<>();
        long size = 0;
        long lastAtom = 0;
        Matcher token = TOKEN.matcher(pattern);
        for (int at = 0; at < pattern.length() && size <= MAX_SIZE && token.find(at); ) {
            char first = pattern.charAt(at);
            at = first == '[' ? endOfClass(pattern, at) : token.end();
            if (token.group("least") != null) {
                int times = Integer.parseInt(token.group(token.group("most") != null ? "most" : "least"));
                size += lastAtom * (Math.max(times, 1) - 1);
                lastAtom *= Math.max(times, 1);
            } else if (token.group("quoted") != null || token.group("flags") != null || "*+?".indexOf(first) >= 0) {
                // These may leave the atom before them as the one that a count repeats.
                size += token.group().length();
                lastAtom += token.group().length();
            } else if (first == '(') {
                groupStarts.push(size++);
            } else {
                size++;
                lastAtom = first == ')' && !groupStarts.isEmpty() ? size - groupStarts.pop() : 1;
            }
        }
        return size > MAX_SIZE;
    }

    static int endOfClass(String pattern, int start) {
        int at = start + (pattern.startsWith("[^", start) ? 2 : 1);
        at += pattern.startsWith("]", at) ? 1 : 0;
        while (at < pattern.length() && pattern.charAt(at) != ']') {
            int namedEnd = pattern.startsWith("[:", at) ? pattern.indexOf(":]", at + 2) : -1;
            at = namedEnd >= 0 ? namedEnd + 2 : at + (pattern.charAt(at) == '\\' ? 2 : 1);
        }
        return at + 1;
    }
}
