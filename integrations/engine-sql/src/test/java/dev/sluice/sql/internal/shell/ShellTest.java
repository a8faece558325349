package dev.sluice.sql.internal.shell;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.Pipe;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ShellTest {
    @TempDir
    Path folder;

    private String numbers;

    @BeforeEach
    void writeNumbers() throws IOException {
        numbers = "--table=numbers="
                + Files.writeString(
                        folder.resolve("numbers.csv"),
                        IntStream.range(0, 1000)
                                .mapToObj(Integer::toString)
                                .collect(Collectors.joining("\n", "n\n", "\n")));
    }

    @Test
    void theDefaultFormatIsATable() {
        assertThat(Run.of(
                                numbers,
                                "--threads",
                                "2",
                                "--memory-limit",
                                "0.5GiB",
                                "-c",
                                "SELECT count(*) AS c, max(n) AS m FROM numbers")
                        .output())
                .isEqualTo("   c |   m\n-----+----\n1000 | 999\n(1 row)\n");
    }

    @Test
    void csvTellsNullFromTheEmptyStringAndAlwaysHasAHeader() {
        assertThat(Run.of(
                                numbers,
                                "--format",
                                "csv",
                                "-c",
                                "SELECT CAST(NULL AS VARCHAR) AS a, '' AS b; SELECT n FROM numbers WHERE n < 0")
                        .output())
                .isEqualTo("a,b\n,\"\"\nn\n");
    }

    @Test
    void statementsMayBePipedIn() {
        assertThat(Run.piping("-- two\nSELECT 'é;' AS a;\nSELECT 2 AS b\n;\\q\nSELECT 3", "--format", "json")
                        .output())
                .isEqualTo("{\"a\":\"é;\"}\n{\"b\":2}\n");
    }

    @Test
    void aScriptStopsAtItsFirstErrorAndPointsAtThePlaceInTheFile() throws IOException {
        Path script = Files.writeString(
                folder.resolve("a.sql"), "SELECT 1 AS a;\n\nSELECT n,\n\t'日本', nope\nFROM numbers;\nSELECT 2 AS b;");

        Run run = Run.of(numbers, "--format", "csv", "-f", script.toString());

        assertThat(run.out()).isEqualTo("a\n1\n");
        assertThat(run.error(Shell.FAILURE))
                .startsWith(script + ":4: ")
                .contains("line 4, column 8")
                .endsWith("\n   '日本', nope\n           ^\n");
    }

    @Test
    void aPositionCountsEarlierStatementsAndExplainOnItsLine() {
        assertThat(Run.of("-c", "SELECT 1; EXPLAIN SELECT nope").error(Shell.FAILURE))
                .contains("line 1, column 26")
                .endsWith("\n  EXPLAIN SELECT nope\n" + " ".repeat(17) + "^\n");
    }

    @Test
    void anErrorWhileRunningNamesTheLineOfItsStatement() {
        assertThat(Run.piping("\nSELECT 1 / n FROM numbers", numbers).error(Shell.FAILURE))
                .startsWith("stdin:2: DIVISION_BY_ZERO");
    }

    @Test
    void aScriptThatCannotBeReadIsNamed() throws IOException {
        Path latin = Files.writeString(folder.resolve("latin.sql"), "SELECT 'é'", ISO_8859_1);

        assertThat(Run.of("-f", latin.toString()).error(Shell.FAILURE)).contains("latin.sql is not text in UTF-8");
        assertThat(Run.of("-f", "nope.sql").error(Shell.FAILURE)).contains("there is no file nope.sql");
    }

    @Test
    void explainShowsThePlanAndOnlyAnalyzeRunsIt() {
        assertThat(Run.of(numbers, "-c", "explain SELECT sum(1 / n) FROM numbers")
                        .output())
                .contains("Aggregate", "  Scan[");
        assertThat(Run.of(numbers, "-c", "explain\nanalyze SELECT sum(n) FROM numbers")
                        .output())
                .contains("FINISHED")
                .containsPattern("Scan\\[.*1,000 rows");
    }

    @Test
    void tablesAndColumnsAreListed() {
        assertThat(Run.of(numbers, "--format", "csv", "-c", "\\d\nshow tables; \\d NUMBERS\ndescribe numbers")
                        .output())
                .isEqualTo("table,columns\nnumbers,1\n".repeat(2) + "column,type\nn,BIGINT\n".repeat(2));
        assertThat(Run.of(numbers, "-c", "\\d nope").error(Shell.FAILURE)).contains("no table \"nope\" in [numbers]");
    }

    @Test
    void theMemoryLimitHolds() {
        assertThat(Run.of(numbers, "--memory-limit", "1KB", "-c", "SELECT n FROM numbers ORDER BY n")
                        .error(Shell.FAILURE))
                .contains("MEMORY_LIMIT");
    }

    @ParameterizedTest
    @ValueSource(strings = {"table", "csv", "json"})
    void aClosedPipeEndsAnEndlessResultQuietly(String format) throws IOException {
        Pipe pipe = Pipe.open();
        pipe.source().close();
        try (OutputStream out = Channels.newOutputStream(pipe.sink())) {
            assertThat(Run.into(
                                    out,
                                    "SELECT a.n FROM numbers a, numbers b, numbers c, numbers d",
                                    numbers,
                                    "--format",
                                    format)
                            .output())
                    .isEmpty();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"table", "csv", "json"})
    void anyOtherFailureToWriteIsAnError(String format) throws IOException {
        OutputStream closed = OutputStream.nullOutputStream();
        closed.close();

        assertThat(Run.into(closed, "SELECT 1", "--format", format).error(Shell.FAILURE))
                .contains("WRITE_FAILED");
    }

    @ParameterizedTest
    @CsvSource({
        "old.csv,SELECT 1; SELECT 1 / n FROM numbers",
        "new.json,SELECT nope",
        "old.csv,-- nothing",
        "new.parquet,SELECT 1; SELECT 2",
        "no/folder.csv,SELECT 1",
        ".,SELECT 1"
    })
    void aRunThatFailsLeavesTheOutputFolderAsItWas(String output, String sql) throws IOException {
        Path old = Files.writeString(folder.resolve("old.csv"), "old");

        assertThat(Run.of(numbers, "--output", folder.resolve(output).toString(), "-c", sql)
                        .error(Shell.FAILURE))
                .isNotEmpty();

        assertThat(folder.toFile().list()).containsExactlyInAnyOrder("numbers.csv", "old.csv");
        assertThat(old).hasContent("old");
    }

    @Test
    void outputReplacesWhatALinkPointsToAndKeepsItsPermissions() throws IOException {
        Path old = Files.writeString(folder.resolve("old"), "old");
        Files.setPosixFilePermissions(old, PosixFilePermissions.fromString("rw-------"));
        Path link = Files.createSymbolicLink(folder.resolve("link.csv"), old);

        assertThat(Run.of("--output", link.toString(), "--format", "json", "-c", "SELECT 1 AS a")
                        .output())
                .isEmpty();

        assertThat(link).isSymbolicLink();
        assertThat(old).hasContent("{\"a\":1}");
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(old)))
                .isEqualTo("rw-------");
    }

    @ParameterizedTest
    @CsvSource({"--output,./numbers.csv", "--output,a.sql", "--profile,./numbers.csv", "--profile,a.sql"})
    void anInputIsNeverReplaced(String option, String target) throws IOException {
        Path script = Files.writeString(folder.resolve("a.sql"), "SELECT 1");

        assertThat(Run.of(numbers, option, folder.resolve(target).toString(), "-f", script.toString())
                        .error(Shell.WRONG_USAGE))
                .contains(option + " would replace", "is an input");
    }

    @Test
    @DisabledOnOs(OS.WINDOWS)
    void theFileThatStandardInputComesFromIsNeverReplaced() throws Exception {
        Path script = Files.writeString(folder.resolve("a.sql"), "SELECT 1");
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();

        Process shell = new ProcessBuilder(
                        java,
                        "-cp",
                        System.getProperty("java.class.path"),
                        Main.class.getName(),
                        "--profile",
                        script.toString())
                .redirectInput(script.toFile())
                .start();

        assertThat(shell.getErrorStream()).asString(UTF_8).contains("is an input");
        assertThat(shell.waitFor()).isEqualTo(Shell.WRONG_USAGE);
        assertThat(script).hasContent("SELECT 1");
    }

    @Test
    void theProfileIsThatOfTheLastQueryAndNotOfACommand() {
        Path profile = folder.resolve("profile.html");
        String script =
                "SELECT 'first'; EXPLAIN ANALYZE SELECT sum(n) AS \"<é>\" FROM numbers; EXPLAIN SELECT 'last'; \\d";

        assertThat(Run.of(numbers, "--profile", profile.toString(), "-c", script)
                        .output())
                .contains("first");

        assertThat(profile)
                .content(UTF_8)
                .contains(">finished<", "SELECT sum(n) AS &quot;&lt;é&gt;&quot;", ">1,000 rows<")
                .doesNotContain("'first'", "'last'", "not traced");
        assertThat(folder.toFile().list()).containsExactlyInAnyOrder("numbers.csv", "profile.html");
    }

    @Test
    void aQueryThatFailsHasAProfile() {
        Path profile = folder.resolve("profile.html");

        assertThat(Run.of(numbers, "--profile", profile.toString(), "-c", "SELECT 1 / n FROM numbers")
                        .error(Shell.FAILURE))
                .startsWith("DIVISION_BY_ZERO");

        assertThat(profile).content(UTF_8).contains(">failed<", "DIVISION_BY_ZERO");
    }

    @Test
    void aProfileThatHasNoPlaceIsRefusedBeforeTheQueryRuns() {
        assertThat(Run.of(numbers, "--profile", folder + "/no/profile.html", "-c", "SELECT 1 / n FROM numbers")
                        .error(Shell.FAILURE))
                .contains("there is no folder");
    }

    @Test
    void theProfileAndTheOutputMayNotBeOneFile() throws IOException {
        Path link = Files.createSymbolicLink(folder.resolve("link"), folder);

        assertThat(Run.of("--output", folder + "/new", "--profile", link + "/./new", "-c", "SELECT 1")
                        .error(Shell.WRONG_USAGE))
                .contains("the same file");
    }

    @ParameterizedTest
    @CsvSource({"parts", "parts/*/*.csv", "**/a.csv"})
    void outputMayNotReplaceAFileOfAFolderOrAGlob(String path) throws IOException {
        Path part = Files.writeString(
                Files.createDirectories(folder.resolve("parts/x")).resolve("a.csv"), "n\n1\n");
        Path other = Files.writeString(folder.resolve("other.csv"), "old");
        String table = "--table=t=" + folder + "/" + path;

        assertThat(Run.of(table, "--output", part.toString(), "-c", "SELECT 2").error(Shell.WRONG_USAGE))
                .contains("is an input");
        assertThat(Run.of(table, "--output", other.toString(), "-c", "TABLE t").output())
                .isEmpty();

        assertThat(part).hasContent("n\n1");
        assertThat(other).hasContent("n\n1");
    }

    @ParameterizedTest
    @CsvSource({
        "--tabel a=b,--tabel",
        "--table a.csv,NAME=PATH",
        "--table data/year=2024,NAME=PATH",
        "--table 1a=b,NAME=PATH",
        "--table a=,NAME=PATH",
        "--table a=b --table A=c,two tables",
        "--csv-option a.header=true,not in []",
        "--table a=b --csv-option header=true,NAME.option=VALUE",
        "--table a=b --csv-option a.header=maybe,true or false",
        "--format xml,csv or json",
        "--threads 0,--threads",
        "--memory-limit 12,500MB",
        "-c x -f y,not both"
    })
    void aWrongCommandLineIsExplained(String arguments, String explanation) {
        assertThat(Run.of(arguments.split(" ", -1)).error(Shell.WRONG_USAGE)).contains(explanation);
    }

    @Test
    void helpAndVersionGoToStandardOutput() {
        assertThat(Run.of("--help").output()).contains("--table", "--memory-limit");
        assertThat(Run.of("--version").output()).startsWith("Sluice ");
    }
}
