package dev.sluice.sql.internal.shell;

import java.io.IOException;
import java.io.Reader;
import org.jspecify.annotations.Nullable;

/**
 * Cuts text into statements, at the semicolons that stand outside quotes and comments. A statement that starts with a
 * backslash also ends with its line. It reads no further than the statement that it gives. For one thread.
 */
final class Script {
    private static final int END = -1;
    private static final int NOTHING = -2;
    private static final int BYTE_ORDER_MARK = 0xFEFF;

    private final Reader in;
    private final StringBuilder text = new StringBuilder();
    private int ahead = NOTHING;
    private int line = 1;
    private int column = 1;

    Script(Reader in) {
        this.in = in;
    }

    /** Gives null at the end. */
    @Nullable
    Statement next() throws IOException {
        while (peek() != END) {
            text.setLength(0);
            int firstLine = line;
            int firstColumn = column;
            int first = take();
            if (first != ';' && first != BYTE_ORDER_MARK && !Character.isWhitespace(first) && !takeComment(first)) {
                boolean isTerminated = takeStatement(first);
                return new Statement(text.toString().stripTrailing(), firstLine, firstColumn, isTerminated);
            }
        }
        return null;
    }

    private boolean takeStatement(int first) throws IOException {
        boolean isCommand = first == '\\';
        for (int c = first; c != END; c = take()) {
            if (c == ';' || (isCommand && c == '\n')) {
                text.setLength(text.length() - 1);
                return true;
            } else if (!isCommand && (c == '\'' || c == '"' || c == '`')) {
                takeQuoted(c, c == '\'' && followsLoneE());
            } else {
                takeComment(c);
            }
        }
        return isCommand;
    }

    /** Only in {@code E'...'} does a backslash escape. */
    private boolean followsLoneE() {
        int letter = text.length() - 2;
        return letter >= 0
                && Character.toUpperCase(text.charAt(letter)) == 'E'
                && (letter == 0 || !Character.isJavaIdentifierPart(text.charAt(letter - 1)));
    }

    private void takeQuoted(int quote, boolean hasEscapes) throws IOException {
        for (int c = take(); c != END && (c != quote || peek() == quote); c = take()) {
            if (c == quote || (hasEscapes && c == '\\')) {
                take();
            }
        }
    }

    /** Whether {@code first} starts a comment that ends. One that does not is left for the parser to refuse. */
    private boolean takeComment(int first) throws IOException {
        if ((first == '-' || first == '/') && peek() == first) {
            while (peek() != '\n' && peek() != END) {
                take();
            }
            return true;
        }
        if (first == '/' && peek() == '*') {
            take();
            for (int c = take(); c != END; c = take()) {
                if (c == '*' && peek() == '/') {
                    take();
                    return true;
                }
            }
        }
        return false;
    }

    private int peek() throws IOException {
        if (ahead == NOTHING) {
            ahead = in.read();
        }
        return ahead;
    }

    private int take() throws IOException {
        int c = peek();
        if (c != END) {
            ahead = NOTHING;
            text.append((char) c);
            line += c == '\n' ? 1 : 0;
            column = c == '\n' ? 1 : column + 1;
        }
        return c;
    }
}
