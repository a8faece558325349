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
 * @param memory how short of memory Sluice was
 */
record Answer(List<List<@Nullable Object>> rows, @Nullable String error, boolean broken, Memory memory) {
    private static final int MOST_ROWS_SHOWN = 20;

    enum Memory {
        SUFFICED,
        SPILLED,
        RAN_OUT
    }

    static Answer of(List<List<@Nullable Object>> rows) {
        return new Answer(rows, null, false, Memory.SUFFICED);
    }

    static Answer failure(String error, boolean broken) {
        return new Answer(List.of(), error, broken, Memory.SUFFICED);
    }

    static Answer broken(Throwable failure) {
        StringWriter trace = new StringWriter();
        failure.printStackTrace(new PrintWriter(trace));
        return failure(trace.toString(), true);
    }

    Answer with(Memory other) {
        return new Answer(rows, error, broken, other);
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
