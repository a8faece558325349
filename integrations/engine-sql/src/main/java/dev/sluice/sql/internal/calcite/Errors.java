package dev.sluice.sql.internal.calcite;

import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.type.RowType;
import dev.sluice.type.Type;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.calcite.sql.parser.SqlParserPos;

/** Words the errors about a query's text. Each starts with the line and column of its cause. */
final class Errors {
    private static final Pattern SUGGESTION = Pattern.compile("Did you mean \"(.*?)\"\\?");

    private Errors() {}

    static SluiceException invalid(SqlParserPos position, String message) {
        return at(ErrorCode.INVALID_SQL, position, message);
    }

    static SluiceException unsupported(SqlParserPos position, String construct) {
        return at(ErrorCode.UNSUPPORTED_SQL, position, construct + " is not supported");
    }

    static SluiceException at(ErrorCode code, SqlParserPos position, String message) {
        return new SluiceException(code, place(position) + message);
    }

    /** For a message that quotes the text, which may hold values that must stay out of logs. */
    static SluiceException quoting(SqlParserPos position, String message, String quotation) {
        return SluiceException.withData(ErrorCode.INVALID_SQL, place(position) + message, quotation);
    }

    /** The engine's own error about a part of the query, without its description of the stand-in that it was asked about. */
    static SluiceException placed(SqlParserPos position, SluiceException error) {
        ErrorCode code = error.code() == ErrorCode.LIMIT_EXCEEDED ? error.code() : ErrorCode.INVALID_SQL;
        return at(code, position, error.safeMessage().replaceAll("^" + error.code() + ": | \\(in .*", ""));
    }

    /** A sentence that offers the known name nearest to a misspelt one, or nothing if none is near. */
    static String nearMiss(String name, Collection<String> known) {
        List<String> names = known.stream().distinct().toList();
        try {
            RowType.of(names, Collections.nCopies(names.size(), Type.BOOLEAN)).indexOf(name);
            return "";
        } catch (SluiceException unknown) {
            return suggestion(unknown)
                    .map(near -> ". Did you mean \"" + near + "\"?")
                    .orElse("");
        }
    }

    /** The name that an error of the engine's offers for an unknown one. */
    static Optional<String> suggestion(SluiceException unknown) {
        return SUGGESTION.matcher(unknown.safeMessage()).results().findFirst().map(match -> match.group(1));
    }

    private static String place(SqlParserPos position) {
        return position.getLineNum() > 0
                ? "line " + position.getLineNum() + ", column " + position.getColumnNum() + ": "
                : "";
    }
}
