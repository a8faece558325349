package dev.sluice.sql.internal.shell;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.Pipe;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jline.terminal.Terminal;
import org.jline.terminal.impl.ExternalTerminal;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PromptTest {
    private static final String CONTROL_C = "\003";
    private static final String CONTROL_D = "\004";
    private static final String CONTROL_P = "\020";

    /** JLine asks for bracketed paste whenever it starts to read. */
    private static final String READY = "\033[?2004h";

    @TempDir
    Path folder;

    @Test
    void controlCCancelsTheQueryAndNotTheShell() throws Exception {
        try (User user = new User()) {
            user.enter("SELECT max(a.n * b.n + c.n * d.n) FROM numbers a, numbers b, numbers c, numbers d;\r");
            user.await("4,000 rows read, ");
            user.type(CONTROL_C);
            user.await("CANCELED");

            user.enter("SELECT 'dropped'");
            user.await("dropped");
            user.type(CONTROL_C);
            user.enter("SELECT 6 * 7 AS answer;\r");
            user.await("{\"answer\":42}");
            user.enter(CONTROL_D);
        }
    }

    @Test
    void controlCThatIsTooLateForOneStatementCancelsTheNext() throws Exception {
        // A short table is written only after its query has ended.
        try (User user = new User("table", terminal -> terminal.raise(Terminal.Signal.INT))) {
            user.enter("SELECT 1 AS first; SELECT 2 AS second;\r");
            user.await("(1 row)");
            user.type("\\q\r");
            user.await("CANCELED");
        }
    }

    @Test
    void theShellEndsWithSuccessWhenTheReaderOfItsResultsLeaves() throws Exception {
        try (User user = new User("table", terminal -> {
            throw new IOException("Broken pipe");
        })) {
            user.enter("SELECT 1;\r");
        }
    }

    @Test
    void aStatementSpansLinesAndIsRecalledInTheNextSession() throws Exception {
        try (User user = new User()) {
            user.enter("SELECT\t'a;\\' AS s\r-- more;\rFROM numbers WHERE n !=0 AND n < 2;\r");
            user.await("{\"s\":\"a;\\\\\"}");
            user.enter(CONTROL_D);
        }
        try (User user = new User()) {
            user.enter(CONTROL_P + "\r");
            user.await("{\"s\":\"a;\\\\\"}");
            user.enter("\\q\r");
        }
    }

    @Test
    void anErrorEndsItsInputAndNotTheShell() throws Exception {
        try (User user = new User()) {
            user.enter("SELECT nope; \\q\r");
            user.await("line 1, column 8");
            user.enter("help\r");
            user.await("lists the tables");
            user.enter("exit\r");
        }
    }

    /** What happens as a result is written. */
    private interface Mishap {
        void befall(Terminal terminal) throws IOException;
    }

    /** Someone at a terminal, who waits for what the screen shows. Closing waits for the shell to end with success. */
    private final class User implements AutoCloseable {
        private final Screen screen = new Screen();
        private final OutputStream keys;
        private final CompletableFuture<Integer> status;

        User() throws IOException {
            this("json", terminal -> {});
        }

        User(String format, Mishap mishap) throws IOException {
            Path numbers = Files.writeString(
                    folder.resolve("numbers.csv"),
                    IntStream.range(0, 1000)
                            .mapToObj(Integer::toString)
                            .collect(Collectors.joining("\n", "n\n", "\n")));
            Pipe keyboard = Pipe.open();
            keys = Channels.newOutputStream(keyboard.sink());
            Terminal terminal =
                    new ExternalTerminal("test", "xterm", Channels.newInputStream(keyboard.source()), screen, UTF_8);
            OutputStream results = new OutputStream() {
                @Override
                public void write(int b) throws IOException {
                    mishap.befall(terminal);
                    screen.write(b);
                }
            };
            Surroundings surroundings = new Surroundings(
                    InputStream.nullInputStream(),
                    results,
                    screen,
                    () -> Optional.of(terminal),
                    folder.resolve("history"));
            status = CompletableFuture.supplyAsync(
                            () -> new Shell(surroundings).run("--table", "numbers=" + numbers, "--format", format),
                            job -> new Thread(job).start())
                    .whenComplete((result, failure) -> screen.close());
        }

        void enter(String text) throws IOException, InterruptedException {
            await(READY);
            await("sluice>");
            type(text);
        }

        void type(String text) throws IOException {
            keys.write(text.getBytes(UTF_8));
        }

        void await(String text) throws InterruptedException {
            screen.await(text);
        }

        @Override
        public void close() throws IOException {
            try (keys) {
                assertThat(status).succeedsWithin(Duration.ofMinutes(1)).isEqualTo(Shell.SUCCESS);
            }
        }
    }

    private static final class Screen extends OutputStream {
        private final StringBuilder unread = new StringBuilder();
        private boolean isClosed;

        @Override
        public synchronized void write(int b) {
            unread.append((char) (b & 0xFF));
            notifyAll();
        }

        @Override
        public synchronized void close() {
            isClosed = true;
            notifyAll();
        }

        synchronized void await(String text) throws InterruptedException {
            while (unread.indexOf(text) < 0 && !isClosed) {
                wait();
            }
            assertThat(unread).contains(text);
            unread.delete(0, unread.indexOf(text) + text.length());
        }
    }
}
