package dev.sluice.sql.internal.shell;

import static dev.sluice.error.ErrorCode.FILE_NOT_FOUND;
import static dev.sluice.error.ErrorCode.INVALID_ARGUMENT;
import static dev.sluice.error.ErrorCode.SOURCE_FAILED;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.Engine;
import dev.sluice.error.SluiceException;
import dev.sluice.sql.internal.shell.output.OutputFile;
import dev.sluice.sql.internal.shell.output.TerminalText;
import dev.sluice.sql.internal.shell.tables.Catalog;
import dev.sluice.sql.internal.shell.tables.TableFiles;
import dev.sluice.task.Task;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintWriter;
import java.io.Reader;
import java.io.StringReader;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Stream;
import org.jline.terminal.Terminal;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.ParameterException;

/** One run of the shell, from its arguments to its exit status. For one thread. */
final class Shell {
    static final int SUCCESS = 0;
    static final int FAILURE = 1;
    static final int WRONG_USAGE = 2;

    private final Surroundings surroundings;
    private final PrintWriter err;
    private final Options options = new Options();
    private final Catalog catalog = new Catalog();
    private final ErrorReport errors;

    Shell(Surroundings surroundings) {
        this.surroundings = surroundings;
        this.err = new PrintWriter(surroundings.err(), true, UTF_8);
        this.errors = new ErrorReport(err, catalog);
    }

    int run(String... arguments) {
        CommandLine command = new CommandLine(options).setExpandAtFiles(false);
        try {
            command.parseArgs(arguments);
            if (options.wantsHelp || options.wantsVersion) {
                new PrintWriter(surroundings.out(), true, UTF_8)
                        .println(
                                options.wantsHelp
                                        ? command.setSeparator(" ")
                                                .getUsageMessage(CommandLine.Help.Ansi.OFF)
                                                .strip()
                                        : Options.version());
                return SUCCESS;
            }
            checkOptions();
        } catch (ParameterException | SluiceException | InvalidPathException | IOException e) {
            err.println(TerminalText.harmless(String.valueOf(e.getMessage())));
            err.println("--help lists the options.");
            return WRONG_USAGE;
        }
        try {
            return start();
        } catch (IOException | RuntimeException | OutOfMemoryError e) {
            errors.print(e);
            return FAILURE;
        }
    }

    private void checkOptions() throws IOException {
        check(options.sql == null || options.script == null, "give -c or -f, not both");
        check(
                options.threads >= 1 && options.threads <= Task.MAX_DRIVERS,
                "--threads must be from 1 to " + Task.MAX_DRIVERS);
        options.tables.forEach(catalog::addTable);
        options.csvOptions.forEach(catalog::addCsvOption);
        checkIsNoInput("--output", options.output);
        checkIsNoInput("--profile", options.profile);
        check(
                options.output == null
                        || options.profile == null
                        || !OutputFile.isSame(options.output, options.profile),
                "--output and --profile name the same file");
    }

    private void checkIsNoInput(String option, @Nullable Path target) {
        Path script = options.script == null ? Path.of("/dev/stdin") : options.script;
        check(
                target == null
                        || Stream.concat(catalog.paths().stream(), Stream.of(script))
                                .noneMatch(input -> TableFiles.include(input, target)),
                option + " would replace " + target + ", which is an input");
    }

    private int start() throws IOException {
        Engine.Builder builder = Engine.builder().threads(options.threads);
        if (options.memoryLimit != null) {
            builder.memoryLimit(options.memoryLimit);
        }
        try (Engine engine = builder.build()) {
            if (options.sql != null) {
                return runScript(engine, new StringReader(options.sql), null);
            }
            if (options.script != null) {
                try (Reader script = open(options.script)) {
                    return runScript(engine, script, options.script.toString());
                }
            }
            Optional<Terminal> keyboard = surroundings.terminal().get();
            if (keyboard.isEmpty()) {
                return runScript(
                        engine,
                        new BufferedReader(new InputStreamReader(surroundings.in(), UTF_8.newDecoder())),
                        "stdin");
            }
            try (Terminal terminal = keyboard.get()) {
                check(options.output == null, "--output needs statements from -c, -f or a pipe");
                new Prompt(terminal, surroundings.history(), newSession(engine), surroundings.out(), errors).run();
                return SUCCESS;
            }
        }
    }

    private Session newSession(Engine engine) {
        return new Session(engine, options.threads, catalog, options.resultFormat(), options.profile);
    }

    private int runScript(Engine engine, Reader text, @Nullable String name) throws IOException {
        try (OutputFile file = options.output == null ? null : OutputFile.open(options.output)) {
            Session session = newSession(engine);
            Script script = new Script(text);
            for (Statement statement = next(script, name); statement != null; statement = next(script, name)) {
                try {
                    if (!session.execute(statement.text(), file == null ? surroundings.out() : file.stream())) {
                        break;
                    }
                } catch (IOException | RuntimeException | OutOfMemoryError e) {
                    if (ErrorReport.isClosedPipe(e)) {
                        return SUCCESS;
                    }
                    errors.print(e, statement, name);
                    return FAILURE;
                }
            }
            if (file != null) {
                check(session.hasWrittenResult(), "there is no statement, so " + options.output + " is not written");
                file.commit();
            }
            return SUCCESS;
        }
    }

    private static Reader open(Path script) {
        try {
            return Files.newBufferedReader(script);
        } catch (NoSuchFileException e) {
            throw new SluiceException(FILE_NOT_FOUND, "there is no file " + script);
        } catch (IOException e) {
            throw new SluiceException(SOURCE_FAILED, "could not read " + script, e);
        }
    }

    private static @Nullable Statement next(Script script, @Nullable String name) {
        try {
            return script.next();
        } catch (CharacterCodingException e) {
            throw new SluiceException(INVALID_ARGUMENT, name + " is not text in UTF-8");
        } catch (IOException e) {
            throw new SluiceException(SOURCE_FAILED, "could not read " + name + ": " + e.getMessage());
        }
    }

    private static void check(boolean holds, String message) {
        if (!holds) {
            throw new SluiceException(INVALID_ARGUMENT, message);
        }
    }
}
