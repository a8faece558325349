package dev.sluice.stress.fuzz;

import static java.util.stream.Collectors.joining;

import dev.sluice.stress.fuzz.data.Dataset;
import dev.sluice.type.RowType;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What an engine made of a query: rows, or an error.
 *
 * @param broken whether the error is one that no query excuses, such as a leak, an internal error or SQL that does not bind
 */
record Answer(List<List<@Nullable Object>> rows, @Nullable String error, boolean broken) {
    private static final int MOST_ROWS_SHOWN = 20;

    static Answer of(List<List<@Nullable Object>> rows) {
        return new Answer(rows, null, false);
    }

    static Answer failure(String error, boolean broken) {
        return new Answer(List.of(), error, broken);
    }

    static Answer broken(Throwable failure) {
        StringWriter trace = new StringWriter();
        failure.printStackTrace(new PrintWriter(trace));
        return failure(trace.toString(), true);
    }

    boolean failed() {
        return error != null;
    }

    String show(RowType type) {
        if (error != null) {
            return "  " + error;
        }
        return rows.stream()
                .limit(MOST_ROWS_SHOWN)
                .map(row -> "  " + Dataset.tuple(row, type) + "\n")
                .collect(joining("", "", "  " + rows.size() + " rows"));
    }
}
