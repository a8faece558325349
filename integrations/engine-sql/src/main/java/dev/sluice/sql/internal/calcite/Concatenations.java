package dev.sluice.sql.internal.calcite;

import static org.apache.calcite.sql.parser.babel.SqlBabelParserImplConstants.*;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import org.apache.calcite.sql.parser.babel.Token;

/**
 * Puts parentheses around the arithmetic on each side of {@code ||}. Calcite's grammar binds that operator as it does
 * {@code *}, and so would read {@code 1 + 2 || '3'} as {@code 1 + '23'}. One thread.
 */
final class Concatenations {
    private static final Set<Integer> ARITHMETIC = Set.of(PLUS, MINUS, STAR, SLASH, PERCENT_REMAINDER);
    private static final Set<Integer> OPENERS = Set.of(LPAREN, LBRACKET, CASE);
    private static final Set<Integer> CLOSERS = Set.of(RPAREN, RBRACKET, END);
    private static final Set<Integer> NAMES = Set.of(IDENTIFIER, QUOTED_IDENTIFIER, UNICODE_QUOTED_IDENTIFIER);
    private static final Set<Integer> OF_LITERALS = Set.of(
            UNSIGNED_INTEGER_LITERAL,
            DECIMAL_NUMERIC_LITERAL,
            APPROX_NUMERIC_LITERAL,
            QUOTED_STRING,
            C_STYLE_ESCAPED_STRING_LITERAL,
            BINARY_STRING_LITERAL,
            PREFIXED_STRING_LITERAL,
            UNICODE_STRING_LITERAL,
            NULL,
            TRUE,
            FALSE,
            HOOK,
            INTERVAL,
            YEAR,
            MONTH,
            DAY,
            HOUR,
            MINUTE,
            SECOND);
    private static final Set<Integer> OF_SUFFIXES = Set.of(DOT, OVER, FILTER, WITHIN, IGNORE, RESPECT);

    /** Operands and the arithmetic between them, at one depth of brackets. */
    private static final class Run {
        final int start;
        final boolean followsConcatenation;
        boolean hasArithmetic;

        Run(int start, boolean followsConcatenation) {
            this.start = start;
            this.followsConcatenation = followsConcatenation;
        }
    }

    private final List<Token> tokens = new ArrayList<>();
    private final Deque<Run> outer = new ArrayDeque<>();
    private Run run = new Run(0, false);

    private Concatenations() {}

    /** Takes respelled tokens, in which every word that is no keyword is a name. */
    static List<Token> bracket(List<Token> respelled) {
        Concatenations bracketed = new Concatenations();
        respelled.forEach(bracketed::add);
        return bracketed.tokens;
    }

    private void add(Token token) {
        if (OPENERS.contains(token.kind)) {
            outer.push(run);
            run = new Run(tokens.size() + 1, false);
        } else if (!continuesRun(token.kind)) {
            endRun(token);
            run = CLOSERS.contains(token.kind) && !outer.isEmpty()
                    ? outer.pop()
                    : new Run(tokens.size() + 1, token.kind == CONCAT);
        } else if (ARITHMETIC.contains(token.kind)) {
            run.hasArithmetic = true;
        }
        tokens.add(token);
    }

    private boolean continuesRun(int kind) {
        int before = lastKind();
        if (NAMES.contains(kind)) {
            // A name right after an operand is its alias.
            return run.start == tokens.size() || ARITHMETIC.contains(before) || before == DOT || before == OVER;
        }
        return ARITHMETIC.contains(kind)
                || OF_LITERALS.contains(kind)
                || OF_SUFFIXES.contains(kind)
                || Operands.CALLS.contains(kind)
                || (kind == GROUP && before == WITHIN)
                || (kind == NULLS && (before == IGNORE || before == RESPECT));
    }

    /** A run that ends with an operator is left for the parser to refuse. */
    private void endRun(Token next) {
        if (run.hasArithmetic
                && (run.followsConcatenation || next.kind == CONCAT)
                && !ARITHMETIC.contains(lastKind())) {
            tokens.add(run.start, Tokens.at(tokens.get(run.start), LPAREN, "("));
            tokens.add(Tokens.at(next, RPAREN, ")"));
        }
    }

    private int lastKind() {
        return tokens.isEmpty() ? EOF : tokens.get(tokens.size() - 1).kind;
    }
}
