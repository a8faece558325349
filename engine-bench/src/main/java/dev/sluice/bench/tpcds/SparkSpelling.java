package dev.sluice.bench.tpcds;

import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Rewrites what only Spark spells so into standard SQL. Its rules know the language, and no query. */
final class SparkSpelling {
    /** Strings and comments are matched so that nothing within them is. */
    private static final Pattern TOKEN =
            Pattern.compile("(?i)'[^']*'|--.*|\"([^\"]*)\"|`([^`]*)`|\\binterval\\s+(\\d+)\\s+(year|month|day)s?\\b");

    private SparkSpelling() {}

    static String toStandard(String sql) {
        return TOKEN.matcher(sql).replaceAll(token -> Matcher.quoteReplacement(standard(token)));
    }

    private static String standard(MatchResult token) {
        if (token.group(1) != null) {
            return "'" + token.group(1).replace("'", "''") + "'";
        }
        if (token.group(2) != null) {
            return '"' + token.group(2).replace("\"", "\"\"") + '"';
        }
        return token.group(3) != null ? "INTERVAL '" + token.group(3) + "' " + token.group(4) : token.group();
    }
}
