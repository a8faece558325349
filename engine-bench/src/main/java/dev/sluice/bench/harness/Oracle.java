package dev.sluice.bench.harness;

import static java.util.stream.Collectors.joining;

import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Asks the peer for the right answer to a question, and for which of its rows tie. Used by one thread.
 *
 * <p>A text may sort by expressions that are not among its columns, so its ties cannot be seen in its rows. It is run twice
 * instead, with all its columns as further sort keys, rising and then falling. Rows tie exactly if that turns them around.
 */
final class Oracle {
    private static final Pattern ENDING = Pattern.compile("(?i)(?:\\bLIMIT\\s+(\\d+))?[\\s;]*$");
    private static final Pattern TOKEN = Pattern.compile("(?i)'[^']*'|\"[^\"]*\"|--.*|[()]|\\b(ORDER\\s+BY)\\b");

    /** How far past a limit the peer's rows are searched for ties, at first. */
    private static final int TIE_ROWS = 1000;

    private static final int NO_LIMIT = Integer.MAX_VALUE;

    private final DuckDb peer;
    private final int deadlineSeconds;

    Oracle(DuckDb peer, int deadlineSeconds) {
        this.deadlineSeconds = deadlineSeconds;
        this.peer = peer;
    }

    ExpectedResult answer(Question question) throws SQLException {
        Matcher ending = ENDING.matcher(question.sql());
        String body = ending.replaceFirst("\n");
        int limit = ending.find(0) && ending.group(1) != null ? Integer.parseInt(ending.group(1)) : NO_LIMIT;
        String enough = limit == NO_LIMIT ? "" : " LIMIT " + (limit + TIE_ROWS);
        if (question instanceof Query query) {
            return new ExpectedResult(rows(body + enough), query.sortColumns(), limit);
        }
        if (!isOrdered(body)) {
            return new ExpectedResult(rows(body), List.of(), limit);
        }
        for (String cut : List.of(enough, "")) {
            ExpectedResult expected = withTies(body, cut, limit);
            if (expected != null) {
                return expected;
            }
        }
        throw new SQLException("two runs gave different rows");
    }

    private List<List<@Nullable Object>> rows(String sql) throws SQLException {
        return peer.rows(sql, deadlineSeconds);
    }

    private static boolean isOrdered(String sql) {
        int depth = 0;
        for (Matcher token = TOKEN.matcher(sql); token.find(); ) {
            depth += token.group().equals("(") ? 1 : token.group().equals(")") ? -1 : 0;
            if (depth == 0 && token.group(1) != null) {
                return true;
            }
        }
        return false;
    }

    /** Null if a tie that starts within the limit does not end among the rows. */
    private @Nullable ExpectedResult withTies(String body, String cut, int limit) throws SQLException {
        int width = peer.width(body);
        List<List<@Nullable Object>> rising = rows(body + keys(width, "ASC NULLS LAST") + cut);
        List<List<@Nullable Object>> falling = rows(body + keys(width, "DESC NULLS FIRST") + cut);
        int[] ranks = new int[rising.size()];
        int start = 0;
        while (start < Math.min(limit, rising.size())) {
            int end = start + 1;
            while (!mirrors(rising, falling, start, end)) {
                if (++end > rising.size()) {
                    return null;
                }
            }
            Arrays.fill(ranks, start, end, start);
            start = end;
        }
        return new ExpectedResult(rising.subList(0, start), ranks, limit);
    }

    private static String keys(int width, String direction) {
        return IntStream.rangeClosed(1, width)
                .mapToObj(position -> ", " + position + " " + direction)
                .collect(joining());
    }

    private static boolean mirrors(
            List<List<@Nullable Object>> rising, List<List<@Nullable Object>> falling, int start, int end) {
        return end <= falling.size()
                && IntStream.range(start, end)
                        .allMatch(row -> ExpectedResult.sameRow(rising.get(row), falling.get(start + end - 1 - row)));
    }
}
