package dev.sluice.sql.internal.shell;

import static dev.sluice.error.ErrorCode.WRITE_FAILED;

import dev.sluice.error.SluiceException;
import dev.sluice.sql.internal.shell.output.TerminalText;
import dev.sluice.sql.internal.shell.tables.Catalog;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Words failures for a person: with their place and their remedy, and without a stack trace. For one thread. */
final class ErrorReport {
    private static final Pattern POSITION = Pattern.compile("line (\\d{1,9}), column (\\d{1,9})");

    /** The characters shown on each side of the caret. */
    private static final int CONTEXT = 60;

    private final PrintWriter err;
    private final Catalog catalog;

    ErrorReport(PrintWriter err, Catalog catalog) {
        this.err = err;
        this.catalog = catalog;
    }

    /** Whether the reader of the output has gone, as {@code head} does. Java tells that only by the message. */
    static boolean isClosedPipe(Throwable failure) {
        Throwable cause = failure instanceof IOException ? failure : failure.getCause();
        return cause instanceof IOException
                && String.valueOf(cause.getMessage())
                        .matches("(?i).*(broken pipe|pipe (is being closed|has been ended)).*");
    }

    void print(Throwable failure) {
        print(failure, "", message(failure), List.of());
    }

    /** Positions count from the start of the script, and a script that has a name is named. */
    void print(Throwable failure, Statement statement, @Nullable String script) {
        String message = message(failure);
        Matcher position = POSITION.matcher(message);
        int line = statement.line();
        List<String> excerpt = List.of();
        if (isOfSql(failure) && position.find()) {
            int ownLine = Integer.parseInt(position.group(1));
            int ownColumn = Integer.parseInt(position.group(2));
            line += ownLine - 1;
            excerpt = excerpt(statement.text(), ownLine, ownColumn);
            message = position.replaceFirst(
                    "line " + line + ", column " + (ownLine == 1 ? statement.column() + ownColumn - 1 : ownColumn));
        }
        print(failure, script == null ? "" : script + ":" + line + ": ", message, excerpt);
    }

    private void print(Throwable failure, String place, String message, List<String> excerpt) {
        err.println(TerminalText.harmless(place + message));
        excerpt.forEach(line -> err.println("  " + line));
        if (failure instanceof SluiceException error) {
            catalog.hints(error).forEach(hint -> err.println("  " + hint));
        }
        err.flush();
    }

    private static boolean isOfSql(Throwable failure) {
        return failure instanceof SluiceException error && error.code().name().endsWith("_SQL");
    }

    private static String message(Throwable failure) {
        boolean wrapsWrite = failure instanceof UncheckedIOException
                || (failure instanceof SluiceException error && error.code() == WRITE_FAILED);
        if (wrapsWrite && failure.getCause() instanceof IOException cause) {
            return message(cause);
        } else if (failure instanceof IOException) {
            return WRITE_FAILED + ": could not write the result: " + failure.getMessage();
        } else if (failure instanceof OutOfMemoryError) {
            return "The Java heap is full. Raise it, as in java -Xmx4g -jar sluice.jar";
        }
        return failure instanceof SluiceException
                ? String.valueOf(failure.getMessage())
                : "Unexpected failure: " + failure;
    }

    private static List<String> excerpt(String text, int line, int column) {
        String source =
                text.lines().skip(Math.max(0, line - 1)).findFirst().orElse("").replace('\t', ' ');
        int at = Math.max(0, Math.min(column - 1, source.length()));
        int from = Math.max(0, at - CONTEXT);
        int to = Math.min(source.length(), at + CONTEXT);
        String before = (from > 0 ? "..." : "") + TerminalText.harmless(source.substring(from, at));
        String after = TerminalText.harmless(source.substring(at, to)) + (to < source.length() ? "..." : "");
        return List.of(before + after, " ".repeat(TerminalText.width(before)) + "^");
    }
}
