package dev.sluice.sql.internal.shell;

import java.io.IOException;
import java.io.OutputStream;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.jline.reader.EOFError;
import org.jline.reader.EndOfFileException;
import org.jline.reader.LineReader;
import org.jline.reader.LineReaderBuilder;
import org.jline.reader.ParsedLine;
import org.jline.reader.Parser;
import org.jline.reader.Reference;
import org.jline.reader.UserInterruptException;
import org.jline.reader.impl.DefaultParser;
import org.jline.terminal.Terminal;

/** The interactive loop. A statement that fails or is cancelled ends the input that it came with, and not the loop. For one thread. */
final class Prompt {
    /** What people try before they have read the greeting. These need no semicolon. */
    private static final Map<String, String> BARE_WORDS = Map.of("help", "\\?", "quit", "\\q", "exit", "\\q");

    private final Terminal terminal;
    private final LineReader reader;
    private final Session session;
    private final OutputStream out;
    private final ErrorReport errors;

    Prompt(Terminal terminal, Path history, Session session, OutputStream out, ErrorReport errors) {
        this.terminal = terminal;
        this.session = session;
        this.out = out;
        this.errors = errors;
        this.reader = LineReaderBuilder.builder()
                .terminal(terminal)
                .parser(Prompt::parse)
                .variable(LineReader.HISTORY_FILE, history)
                .variable(LineReader.SECONDARY_PROMPT_PATTERN, "   ...> ")
                // Else != and backslashes would be rewritten, as a Unix shell does.
                .option(LineReader.Option.DISABLE_EVENT_EXPANSION, true)
                .option(LineReader.Option.HISTORY_IGNORE_SPACE, false)
                .build();
        // A pasted tab may be all that parts two words.
        Objects.requireNonNull(reader.getKeyMaps().get(LineReader.MAIN))
                .bind(new Reference(LineReader.SELF_INSERT), "\t");
    }

    void run() {
        terminal.handle(Terminal.Signal.INT, signal -> session.cancel());
        terminal.writer()
                .println(Options.version()
                        + ". End a query with a semicolon. \\d lists tables, \\? gives help, \\q quits.");
        try {
            while (execute(read())) {}
        } catch (EndOfFileException e) {
            terminal.flush();
        }
    }

    private String read() {
        try {
            return reader.readLine("sluice> ");
        } catch (UserInterruptException e) {
            return "";
        }
    }

    private boolean execute(String input) {
        session.resume();
        for (Statement statement : statements(input)) {
            long start = System.nanoTime();
            try (ProgressLine progress = new ProgressLine(terminal, out, session::running)) {
                if (!session.execute(statement.text(), progress)) {
                    return false;
                }
            } catch (IOException | RuntimeException | OutOfMemoryError e) {
                if (ErrorReport.isClosedPipe(e)) {
                    return false;
                }
                errors.print(e, statement, null);
                return true;
            }
            if (!statement.text().startsWith("\\")) {
                terminal.writer().printf(Locale.ROOT, "%.3f s%n", (System.nanoTime() - start) / 1e9);
                terminal.flush();
            }
        }
        return true;
    }

    /** Has Enter start another line until the last statement is whole. */
    private static ParsedLine parse(String input, int cursor, Parser.ParseContext context) {
        if (context == Parser.ParseContext.ACCEPT_LINE
                && !statements(input).stream().allMatch(Statement::isTerminated)) {
            throw new EOFError(-1, -1, "the statement has no end", ";");
        }
        return new DefaultParser().parse(input, cursor, Parser.ParseContext.COMPLETE);
    }

    private static List<Statement> statements(String input) {
        String word = input.replace(';', ' ').strip().toLowerCase(Locale.ROOT);
        Script script = new Script(new StringReader(BARE_WORDS.getOrDefault(word, input)));
        List<Statement> statements = new ArrayList<>();
        try {
            for (Statement next = script.next(); next != null; next = script.next()) {
                statements.add(next);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return statements;
    }
}
