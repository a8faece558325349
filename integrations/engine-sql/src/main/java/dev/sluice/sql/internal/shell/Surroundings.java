package dev.sluice.sql.internal.shell;

import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Supplier;
import org.jline.terminal.Terminal;

/**
 * What the shell has of its process.
 *
 * @param terminal opens the terminal, if that is what standard input is
 * @param history the file of earlier interactive statements
 */
record Surroundings(
        InputStream in, OutputStream out, OutputStream err, Supplier<Optional<Terminal>> terminal, Path history) {}
