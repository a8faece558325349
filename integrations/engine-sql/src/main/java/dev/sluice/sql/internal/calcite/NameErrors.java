package dev.sluice.sql.internal.calcite;

import static org.apache.calcite.sql.parser.babel.SqlBabelParserImplConstants.STAR;

import dev.sluice.connector.Table;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.parser.babel.Token;

/** Rewords Calcite's complaints about a name so that they show the way out. */
record NameErrors(Map<String, Table> tables, Tokens tokens) {
    private static final Pattern COMPLAINT =
            Pattern.compile("(Column|Object|Table|Unknown identifier) '(.*?)'( not found.*| is ambiguous|)");
    private static final int MAX_LISTED = 20;

    /** Any other message keeps its words. */
    SluiceException reword(SqlParserPos position, String message) {
        Matcher complaint = COMPLAINT.matcher(message);
        if (!complaint.matches()) {
            return Errors.invalid(position, message);
        }
        String name = complaint.group(2);
        if (complaint.group(3).equals(" is ambiguous")) {
            return endsWithStar(position)
                    ? Errors.at(
                            ErrorCode.UNSUPPORTED_SQL,
                            position,
                            "* over two columns named \"" + name + "\" is not supported. Give one an alias")
                    : Errors.invalid(position, message);
        }
        return Errors.invalid(
                position,
                switch (complaint.group(1)) {
                    case "Column" -> "no column \"" + name + "\"" + Errors.nearMiss(name, columnsOfNamedTables());
                    case "Object" ->
                        "no table \"" + name + "\" in " + listOfTables() + Errors.nearMiss(name, tables.keySet());
                    default -> "nothing in FROM goes by the name \"" + name + "\"";
                });
    }

    private boolean endsWithStar(SqlParserPos position) {
        return allTokens()
                .anyMatch(token -> token.kind == STAR
                        && token.endLine == position.getEndLineNum()
                        && token.endColumn == position.getEndColumnNum());
    }

    private String listOfTables() {
        return tables.keySet().stream()
                .limit(MAX_LISTED)
                .collect(Collectors.joining(", ", "[", tables.size() > MAX_LISTED ? ", ...]" : "]"));
    }

    private List<String> columnsOfNamedTables() {
        return allTokens()
                .map(token -> tables.get(token.image.replace("\"", "")))
                .filter(Objects::nonNull)
                .distinct()
                .flatMap(table -> table.rowType().names().stream())
                .toList();
    }

    private Stream<Token> allTokens() {
        return IntStream.range(0, tokens.size()).mapToObj(tokens::get);
    }
}
