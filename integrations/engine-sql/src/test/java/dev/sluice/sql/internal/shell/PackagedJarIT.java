package dev.sluice.sql.internal.shell;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Runs {@code sluice.jar} as a user does, on the JDK of the build. */
@Timeout(value = 3, unit = TimeUnit.MINUTES)
class PackagedJarIT {
    private static final Path ROOT = Path.of("..", "..").toAbsolutePath();
    private static final String JAR = "integrations/engine-sql/target/sluice.jar";

    @TempDir
    Path clone;

    @BeforeEach
    void layOutAClone() throws IOException {
        for (String file : List.of(JAR, "docs/sales.csv")) {
            Files.createDirectories(clone.resolve(file).getParent());
            Files.copy(ROOT.resolve(file), clone.resolve(file));
        }
    }

    @Test
    void theExampleInTheReadmePrintsWhatItSaysAndNothingElse() throws Exception {
        Matcher example = Pattern.compile(
                        "```sh\nmvn [^\n]*\n(java -jar " + JAR + ".*?)```\\s+```text\n(.*?)```", Pattern.DOTALL)
                .matcher(Files.readString(ROOT.resolve("README.md")));
        assertThat(example.find()).isTrue();

        assertThat(run(example.group(1))).isEqualTo(example.group(2));
    }

    @Test
    void pipesCarryUtf8InAnyLocaleAndAFailureSetsTheStatus() throws Exception {
        Files.writeString(clone.resolve("a.sql"), "SELECT upper('é') AS a; SELECT 1 / 0");

        assertThat(run("cat a.sql | LC_ALL=C java -jar " + JAR + " --format json; echo status $?"))
                .startsWith("{\"a\":\"É\"}\nstdin:1: DIVISION_BY_ZERO")
                .endsWith("\nstatus 1\n");
    }

    /** Gives both output streams. */
    private String run(String commands) throws IOException, InterruptedException {
        Path output = clone.resolve("output");
        ProcessBuilder builder = new ProcessBuilder("sh", "-c", commands)
                .directory(clone.toFile())
                .redirectErrorStream(true)
                .redirectOutput(output.toFile());
        builder.environment()
                .merge(
                        "PATH",
                        Path.of(System.getProperty("java.home"), "bin").toString(),
                        (path, java) -> java + ":" + path);
        // The JVM announces these.
        builder.environment().keySet().removeAll(Set.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS"));
        int status = builder.start().waitFor();
        assertThat(status).as(Files.readString(output)).isZero();
        return Files.readString(output);
    }
}
