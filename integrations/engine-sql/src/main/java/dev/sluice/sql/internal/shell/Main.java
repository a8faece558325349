package dev.sluice.sql.internal.shell;

import static dev.sluice.error.ErrorCode.SOURCE_FAILED;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.error.SluiceException;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.lang.reflect.Field;
import java.nio.file.Path;
import java.util.Optional;
import java.util.logging.LogManager;
import org.jline.terminal.Terminal;
import org.jline.terminal.TerminalBuilder;
import org.jline.terminal.spi.SystemStream;

/** The entry point of {@code sluice.jar}. Whatever concerns the whole process is here, and nowhere else. */
public final class Main {
    private static final char UNDECODED = 0xFFFD;

    private Main() {}

    public static void main(String[] arguments) {
        System.setProperty("slf4j.provider", "org.slf4j.helpers.NOP_FallbackServiceProvider");
        System.setProperty("slf4j.internal.verbosity", "ERROR");
        acknowledgeUnsafe();
        if (!"UTF-8".equals(System.getProperty("sun.jnu.encoding"))
                && String.join("", arguments).indexOf(UNDECODED) >= 0) {
            // Running on would compare with other text than was typed.
            System.err.println(
                    "An argument has characters that this locale lacks. Set LC_ALL=C.UTF-8, or give the SQL with -f.");
            System.exit(Shell.WRONG_USAGE);
        }
        // System.out would hide a closed pipe and a full disk.
        Surroundings process = new Surroundings(
                System.in,
                new FileOutputStream(FileDescriptor.out),
                new FileOutputStream(FileDescriptor.err),
                Main::terminal,
                Path.of(System.getProperty("user.home"), ".sluice_history"));
        System.exit(new Shell(process).run(arguments));
    }

    /** From JDK 24 on, the first use of off-heap memory prints a warning, and a manifest has no entry that allows it. */
    private static void acknowledgeUnsafe() {
        try {
            Field hasWarned = Class.forName("sun.misc.Unsafe").getDeclaredField("memoryAccessWarned");
            hasWarned.setAccessible(true);
            hasWarned.setBoolean(null, true);
        } catch (ReflectiveOperationException | RuntimeException e) {
            // This JDK has no such warning, or will print it.
        }
    }

    private static Optional<Terminal> terminal() {
        // JLine logs through java.util.logging.
        LogManager.getLogManager().reset();
        TerminalBuilder builder =
                TerminalBuilder.builder().system(true).encoding(UTF_8).graphemeCluster(false);
        if (builder.getProviders(null, new IllegalStateException()).stream()
                .noneMatch(provider -> provider.isSystemStream(SystemStream.Input))) {
            return Optional.empty();
        }
        try {
            return Optional.of(builder.build());
        } catch (IOException e) {
            throw new SluiceException(SOURCE_FAILED, "could not open the terminal", e);
        }
    }
}
