package dev.sluice.bench.tpcds;

import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Rewrites what only Spark spells so into standard SQL. Its rules know the language, and no query. */
final class SparkSpelling {
    /** Strings and comments are matched so that nothing within them is. */
    private static final Pattern TOKEN = Pattern.compile("""
            '[^']*' | --.* | /\\*(?s:.*?)\\*/
            | `([^`]*)`
            | \\b(at)\\b(?!\\s+time\\s+zone)
            | \\binterval\\s+(\\d+)\\s+(year|month|day)s?\\b
            """, Pattern.CASE_INSENSITIVE | Pattern.COMMENTS);

    private SparkSpelling() {}

    static String toStandard(String sql) {
        return TOKEN.matcher(sql).replaceAll(token -> Matcher.quoteReplacement(standard(token)));
    }

    private static String standard(MatchResult token) {
        // A name in backquotes, or one that only the standard reserves.
        String name = token.group(1) != null ? token.group(1) : token.group(2);
        if (name != null) {
            return '"' + name.replace("\"", "\"\"") + '"';
        }
        if (token.group(3) != null) {
            return "INTERVAL '" + token.group(3) + "' " + token.group(4);
        }
        return token.group();
    }
}
