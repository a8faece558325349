package dev.sluice.sql.internal.shell;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.Optional;

/** What a run of the shell in this JVM, with no terminal, came to. */
record Run(int status, String out, String err) {
    static Run of(String... arguments) {
        return piping("", arguments);
    }

    static Run piping(String input, String... arguments) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        Run run = into(out, input, arguments);
        return new Run(run.status, out.toString(UTF_8), run.err);
    }

    static Run into(OutputStream out, String input, String... arguments) {
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        Surroundings surroundings = new Surroundings(
                new ByteArrayInputStream(input.getBytes(UTF_8)), out, err, Optional::empty, Path.of("unused"));
        int status = new Shell(surroundings).run(arguments);
        return new Run(status, "", err.toString(UTF_8).replace(System.lineSeparator(), "\n"));
    }

    /** The output of a run that succeeded silently. */
    String output() {
        assertThat(err).isEmpty();
        assertThat(status).isZero();
        return out;
    }

    /** The message of a run that ended with this status and no stack trace. */
    String error(int expectedStatus) {
        assertThat(status).as(err).isEqualTo(expectedStatus);
        assertThat(err).doesNotContain("\tat ", "Exception");
        return err;
    }
}
