package dev.sluice.sql.internal.calcite;

import static org.apache.calcite.sql.parser.babel.SqlBabelParserImplConstants.*;

import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.parser.babel.SimpleCharStream;
import org.apache.calcite.sql.parser.babel.SqlBabelParserImplTokenManager;
import org.apache.calcite.sql.parser.babel.Token;
import org.apache.calcite.sql.parser.babel.TokenMgrError;

/** The tokens of a query without its comments, within the limits that keep parsing quick and shallow. One thread. */
final class Tokens {
    private static final int MAX_CHARACTERS = 1_000_000;
    static final int MAX_NESTING = 100;

    /** Calcite takes quadratic time to give a run of operators their precedence. */
    private static final int MAX_OPERATORS = 10_000;

    private static final Set<Integer> OPERATORS = Set.of(
            AND,
            OR,
            NOT,
            IS,
            IN,
            LIKE,
            ILIKE,
            BETWEEN,
            EQ,
            NE,
            NE2,
            LT,
            LE,
            GT,
            GE,
            PLUS,
            MINUS,
            STAR,
            SLASH,
            PERCENT_REMAINDER,
            CONCAT,
            INFIX_CAST,
            TILDE,
            CARET,
            AMPERSAND,
            LEFTSHIFT,
            UNION,
            INTERSECT,
            EXCEPT);

    private final List<Token> tokens = new ArrayList<>();
    private final List<String> words = new ArrayList<>();

    Tokens(String text) {
        if (text.length() > MAX_CHARACTERS) {
            throw new SluiceException(
                    ErrorCode.LIMIT_EXCEEDED, "a query has at most " + MAX_CHARACTERS + " characters");
        }
        read(text);
        checkLimits();
    }

    static SqlParserPos position(Token token) {
        return new SqlParserPos(Math.max(1, token.beginLine), Math.max(1, token.beginColumn));
    }

    /** A new token at the position of another. */
    static Token at(Token origin, int kind, String image) {
        Token token = new Token();
        token.kind = kind;
        token.image = image;
        token.beginLine = origin.beginLine;
        token.beginColumn = origin.beginColumn;
        token.endLine = origin.endLine;
        token.endColumn = origin.endColumn;
        return token;
    }

    /** The number of tokens before the end of the text. */
    int size() {
        return tokens.size() - 1;
    }

    /** Outside the text, the token that ends it. */
    Token get(int index) {
        return tokens.get(clamp(index));
    }

    int kind(int index) {
        return get(index).kind;
    }

    /** A keyword or unquoted name in lower case; empty for any other token. */
    String word(int index) {
        return words.get(clamp(index));
    }

    /** Whether these words follow each other from the index on. */
    boolean spell(int index, List<String> phrase) {
        for (int i = 0; i < phrase.size(); i++) {
            if (!word(index + i).equals(phrase.get(i))) {
                return false;
            }
        }
        return true;
    }

    private int clamp(int index) {
        return index < 0 ? size() : Math.min(index, size());
    }

    private void read(String text) {
        // With room for the whole text the stream never grows, which it would do in small steps.
        SimpleCharStream characters = new SimpleCharStream(new StringReader(text), 1, 1, text.length() + 2) {
            {
                setTabSize(1);
            }
        };
        SqlBabelParserImplTokenManager lexer = new SqlBabelParserImplTokenManager(characters, DQID);
        boolean inHint = false;
        Token token;
        do {
            try {
                token = lexer.getNextToken();
            } catch (TokenMgrError error) {
                throw Errors.invalid(
                        new SqlParserPos(characters.getEndLine(), characters.getEndColumn() + 1),
                        "syntax error: an unexpected character, or a comment that does not end");
            }
            if (inHint ? token.kind == EOF : token.kind != HINT_BEG) {
                tokens.add(token);
                words.add(isWord(token) ? token.image.toLowerCase(Locale.ROOT) : "");
            } else {
                inHint = token.kind != COMMENT_END;
            }
        } while (token.kind != EOF);
    }

    private static boolean isWord(Token token) {
        // The grammar numbers its keywords, and two symbols, before its literals.
        return token.kind == IDENTIFIER
                || (token.kind != EOF
                        && token.kind < UNSIGNED_INTEGER_LITERAL
                        && Character.isLetter(token.image.charAt(0)));
    }

    private void checkLimits() {
        int nesting = 0;
        int operators = 0;
        for (int i = 0; i < size(); i++) {
            int kind = kind(i);
            if (kind == LPAREN || kind == LBRACKET || kind == CASE) {
                nesting++;
            } else if (kind == RPAREN || kind == RBRACKET || kind == END) {
                nesting = Math.max(0, nesting - 1);
            } else if (OPERATORS.contains(kind) && kind(i - 1) != COMMA && kind(i - 1) != LPAREN) {
                operators++;
            }
            if (nesting > MAX_NESTING || operators > MAX_OPERATORS) {
                throw Errors.at(
                        ErrorCode.LIMIT_EXCEEDED,
                        position(get(i)),
                        nesting > MAX_NESTING
                                ? "parentheses and CASE nest at most " + MAX_NESTING + " deep"
                                : "a query has at most " + MAX_OPERATORS + " operators");
            }
        }
    }
}
