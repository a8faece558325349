package dev.sluice.sql.internal.calcite;

import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import java.io.StringReader;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.apache.calcite.avatica.util.Casing;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.parser.babel.ParseException;
import org.apache.calcite.sql.parser.babel.SimpleCharStream;
import org.apache.calcite.sql.parser.babel.SqlBabelParserImpl;
import org.apache.calcite.sql.parser.babel.SqlBabelParserImplConstants;
import org.apache.calcite.sql.parser.babel.SqlBabelParserImplTokenManager;
import org.apache.calcite.sql.parser.babel.Token;

/** Runs Calcite's Babel grammar over respelled tokens. */
final class Parser {
    private static final int MAX_NAME_LENGTH = 1024;
    private static final int MAX_QUOTED = 40;
    private static final Set<String> OTHER_STATEMENTS = Set.of(
            "alter",
            "analyze",
            "begin",
            "call",
            "commit",
            "copy",
            "create",
            "delete",
            "describe",
            "discard",
            "drop",
            "execute",
            "explain",
            "grant",
            "insert",
            "merge",
            "prepare",
            "reset",
            "revoke",
            "rollback",
            "set",
            "show",
            "truncate",
            "update",
            "upsert",
            "vacuum");

    private Parser() {}

    static SqlNode parse(List<Token> tokens) {
        Token first = tokens.get(0);
        if (OTHER_STATEMENTS.contains(first.image.toLowerCase(Locale.ROOT))) {
            throw Errors.at(
                    ErrorCode.UNSUPPORTED_SQL,
                    Tokens.position(first),
                    first.image.toUpperCase(Locale.ROOT) + " is not supported: only queries are");
        }
        if (!Keywords.startsQuery(first.kind)) {
            throw syntaxError(first, "syntax error: a query starts with SELECT, WITH, VALUES or TABLE. Found");
        }
        Replay replay = new Replay(tokens);
        SqlBabelParserImpl parser = new SqlBabelParserImpl(replay) {
            /** Calcite would parse again to list the tokens that it expected, which is slow and tells little. */
            @Override
            public ParseException generateParseException() {
                return new ParseException();
            }
        };
        parser.setQuotedCasing(Casing.UNCHANGED);
        parser.setUnquotedCasing(Casing.UNCHANGED);
        parser.setIdentifierMaxLength(MAX_NAME_LENGTH);
        parser.setConformance(Conformance.INSTANCE);
        try {
            return parser.SqlQueryEof();
        } catch (ParseException error) {
            throw syntaxError(replay.furthest(), "syntax error");
        }
    }

    private static SluiceException syntaxError(Token token, String message) {
        if (token.kind == SqlBabelParserImplConstants.EOF) {
            return Errors.invalid(Tokens.position(token), "syntax error: the query ends too soon");
        }
        String text = token.image.lines().findFirst().orElse("");
        return Errors.quoting(Tokens.position(token), message, text.substring(0, Math.min(text.length(), MAX_QUOTED)));
    }

    /** Hands the parser its tokens. */
    private static final class Replay extends SqlBabelParserImplTokenManager {
        private final List<Token> tokens;
        private int read;

        Replay(List<Token> tokens) {
            super(new SimpleCharStream(new StringReader(""), 1, 1, 1));
            this.tokens = tokens;
        }

        @Override
        public Token getNextToken() {
            read = Math.min(read + 1, tokens.size());
            return furthest();
        }

        /** The parser looks ahead until no rule fits, so after an error this is the token at fault. */
        Token furthest() {
            return tokens.get(read - 1);
        }
    }
}
