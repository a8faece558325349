package dev.sluice.internal.window;

import static dev.sluice.error.ErrorCode.INVALID_ARGUMENT;
import static dev.sluice.error.ErrorCode.TYPE_MISMATCH;

import dev.sluice.error.SluiceException;
import dev.sluice.expression.WindowFunction;
import dev.sluice.internal.text.Names;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/** The window functions that are not aggregates, as the manual lists them. */
public enum WindowFunctions {
    ROW_NUMBER(0, 0, "", "BIGINT", "The row's place in its partition, from 1."),
    RANK(0, 0, "", "BIGINT", "The `row_number` of the row's first peer."),
    DENSE_RANK(0, 0, "", "BIGINT", "The place of the row's group of peers, from 1."),
    PERCENT_RANK(0, 0, "", "DOUBLE", "The share of the partition's other rows that come before the row's peers."),
    CUME_DIST(0, 0, "", "DOUBLE", "The share of the partition's rows up to the row's last peer."),
    NTILE(1, 1, "count", "BIGINT", "The row's bucket, from 1, of that many. Larger buckets come first."),
    LAG(
            1,
            3,
            "T[, offset[, default]]",
            "T",
            "The value that many rows back, or one; the default if there is no such row."),
    LEAD(
            1,
            3,
            "T[, offset[, default]]",
            "T",
            "The value that many rows on, or one; the default if there is no such row."),
    FIRST_VALUE(1, 1, "T", "T", "The value of the frame's first row."),
    LAST_VALUE(1, 1, "T", "T", "The value of the frame's last row."),
    NTH_VALUE(2, 2, "T, n", "T", "The value of the frame's row `n`, from 1.");

    private final int minArguments;
    private final int maxArguments;
    private final String parameters;
    private final String result;
    private final String meaning;

    WindowFunctions(int minArguments, int maxArguments, String parameters, String result, String meaning) {
        this.minArguments = minArguments;
        this.maxArguments = maxArguments;
        this.parameters = parameters;
        this.result = result;
        this.meaning = meaning;
    }

    /** The function of a call, which must have the right number of arguments. */
    static WindowFunctions of(WindowFunction call) {
        List<String> names =
                Arrays.stream(values()).map(WindowFunctions::functionName).toList();
        if (!names.contains(call.function())) {
            throw new SluiceException(INVALID_ARGUMENT, Names.notFound("window function", call.function(), names));
        }
        WindowFunctions function = values()[names.indexOf(call.function())];
        int given = call.arguments().size();
        if (given < function.minArguments || given > function.maxArguments) {
            throw new SluiceException(TYPE_MISMATCH, call + " does not match " + function.signature());
        }
        return function;
    }

    public String signature() {
        return functionName() + "(" + parameters + ")";
    }

    public String result() {
        return result;
    }

    public String meaning() {
        return meaning;
    }

    private String functionName() {
        return name().toLowerCase(Locale.ROOT);
    }
}
