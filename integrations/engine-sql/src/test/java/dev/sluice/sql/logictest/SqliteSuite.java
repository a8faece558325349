package dev.sluice.sql.logictest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URISyntaxException;
import java.net.URL;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** SQLite's own scripts. Only the profile {@code sqllogictest} runs this class, and puts them on the class path. */
@Timeout(value = 30, unit = TimeUnit.MINUTES)
class SqliteSuite {
    private static final int EVERY = Integer.getInteger("sqllogictest.every", 1);
    private static final long SEED = Long.getLong("sqllogictest.seed", 1);
    private static final int SAMPLED_FILES = 5;
    private static final Path FINDINGS = Path.of("target", "sqllogictest");

    private static final List<String> table = new ArrayList<>(List.of(Tally.headings()));
    private static FileSystem jar;
    private static Runner runner;

    @BeforeAll
    static void open() throws IOException, URISyntaxException, SQLException {
        URL script = SqliteSuite.class.getResource("/test/select1.test");
        assertThat(script).as("SQLite's scripts, which -Psqllogictest provides").isNotNull();
        jar = FileSystems.newFileSystem(script.toURI(), Map.of());
        runner = new Runner();
        Files.createDirectories(FINDINGS);
        // Loading the planner is no query's planning time.
        String query =
                "SELECT x + (SELECT avg(y) FROM (VALUES (0)) u(y) WHERE y < x) FROM (VALUES (1)) t(x) ORDER BY 1";
        runner.run("start", "query I\n" + query + "\n----\n1", () -> true, new Tally());
    }

    @AfterAll
    static void close() throws IOException, SQLException {
        table.forEach(System.out::println);
        runner.close();
        jar.close();
    }

    @ParameterizedTest
    @ValueSource(strings = {"select1", "select2", "select3", "select4", "select5"})
    void selectFilesAreAnsweredAndNeverWrongly(String name) throws IOException, SQLException {
        Tally tally = run(name, List.of(jar.getPath("/test", name + ".test")), EVERY);

        assertThat(tally.count(Verdict.WRONG)).as("wrong answers").isZero();
        assertThat(tally.count(Verdict.REFUSED) + tally.count(Verdict.FAILED))
                .as("queries without an answer")
                .isLessThanOrEqualTo(tally.queries() / 100);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "random/aggregates",
                "random/expr",
                "random/groupby",
                "random/select",
                "index/between",
                "index/commute",
                "index/delete",
                "index/in",
                "index/orderby",
                "index/orderby_nosort",
                "index/random",
                "index/view"
            })
    void aSampleOfTheGeneratedFilesHasNoWrongAnswer(String folder) throws IOException, SQLException {
        List<Path> files;
        try (Stream<Path> all = Files.walk(jar.getPath("/test", folder))) {
            files = new ArrayList<>(all.filter(Files::isRegularFile).sorted().toList());
        }
        Collections.shuffle(files, new Random(SEED));
        // An index file asks each question of five tables that differ only in their indexes.
        int oneIn = folder.startsWith("index") ? 50 : 12;

        Tally tally = run(folder, files.subList(0, SAMPLED_FILES), oneIn * EVERY);

        assertThat(tally.count(Verdict.WRONG)).as("wrong answers").isZero();
    }

    private static Tally run(String name, List<Path> files, int oneIn) throws IOException, SQLException {
        Tally tally = new Tally();
        Random random = new Random(SEED);
        for (Path file : files) {
            String script = new String(Files.readAllBytes(file), UTF_8);
            runner.run(
                    jar.getPath("/test").relativize(file).toString(), script, () -> random.nextInt(oneIn) == 0, tally);
        }
        table.add(tally.row(name));
        Files.write(
                FINDINGS.resolve(name.replace('/', '-') + ".txt"),
                Stream.concat(
                                Stream.of(tally.row(name)),
                                tally.findings().stream().map(Object::toString))
                        .toList());
        assertThat(tally.queries()).isPositive();
        return tally;
    }
}
