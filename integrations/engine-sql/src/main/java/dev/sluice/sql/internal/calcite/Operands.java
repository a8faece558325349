package dev.sluice.sql.internal.calcite;

import static org.apache.calcite.sql.parser.babel.SqlBabelParserImplConstants.*;

import java.util.List;
import java.util.Set;
import org.apache.calcite.sql.parser.babel.Token;

/**
 * Finds the operand of a postfix operator among respelled tokens. Calcite's grammar would apply {@code ::} to all that
 * precedes it, and so read {@code a / b::float} as {@code (a / b)::float}.
 */
final class Operands {
    /** The tokens that make a call of the parentheses after them. */
    static final Set<Integer> CALLS = Set.of(
            IDENTIFIER,
            QUOTED_IDENTIFIER,
            CAST,
            TRY_CAST,
            SUBSTRING,
            POSITION,
            TRIM,
            OVERLAY,
            ARRAY_AGG,
            STRING_AGG,
            EXISTS,
            ROW,
            ARRAY);

    private Operands() {}

    /** The index at which the last operand starts: a name, a literal, a call, or something in brackets. */
    static int startOfLast(List<Token> tokens) {
        int at = tokens.size() - 1;
        while (at > 0) {
            int last = tokens.get(at).kind;
            at = switch (last) {
                case RPAREN -> opening(tokens, at, LPAREN);
                case RBRACKET -> opening(tokens, at, LBRACKET);
                case END -> opening(tokens, at, CASE);
                case YEAR, MONTH, DAY, HOUR, MINUTE, SECOND -> at - 2;
                default -> at;
            };
            if (last == RPAREN && CALLS.contains(kind(tokens, at - 1))) {
                at--;
            }
            int before = kind(tokens, at - 1);
            if (last == RBRACKET) {
                at--;
            } else if (before == DOT || before == OVER || before == FILTER) {
                at -= 2;
            } else if (before == GROUP && kind(tokens, at - 2) == WITHIN) {
                at -= 3;
            } else {
                break;
            }
        }
        return Math.max(0, at);
    }

    private static int opening(List<Token> tokens, int closing, int opener) {
        int at = closing;
        for (int depth = 1; depth > 0 && at > 0; ) {
            int kind = kind(tokens, --at);
            depth += kind == tokens.get(closing).kind ? 1 : kind == opener ? -1 : 0;
        }
        return at;
    }

    private static int kind(List<Token> tokens, int index) {
        return index < 0 ? EOF : tokens.get(index).kind;
    }
}
