package dev.sluice.bench;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TpchTest {
    private static final String QUICK = "--scale 0.01 --warmups 0 --runs 1 ";

    private final StringWriter output = new StringWriter();

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(strings = {"--serial", "--threads 3", "--source parquet", "--plans sql"})
    void everyQueryEqualsDuckDb(String mode) throws IOException {
        JsonNode queries = report(QUICK + mode);

        assertThat(queries)
                .extracting(query -> query.get("query").intValue())
                .containsExactlyElementsOf(IntStream.rangeClosed(1, 22).boxed().toList());
        assertThat(queries).allMatch(query -> query.get("correct").booleanValue());
        assertThat(queries).allMatch(query -> query.get("peerMs").isNull());
    }

    @Test
    void reportsBothEnginesFiguresAndThePlan() throws IOException {
        JsonNode query = report(QUICK + "--queries 3 --vs duckdb --stats").get(0);

        assertThat(query.fieldNames())
                .toIterable()
                .containsExactly(
                        "query",
                        "correct",
                        "outcome",
                        "problem",
                        "engineMs",
                        "firstRunMs",
                        "peerMs",
                        "peakBytes",
                        "spilledBytes");
        assertThat(Stream.of("engineMs", "firstRunMs", "peerMs", "peakBytes"))
                .allMatch(figure -> query.get(figure).doubleValue() > 0);
        assertThat(output.toString()).contains("lineitem", "Geometric mean", "not comparable");
    }

    @Test
    void timesPlansFromSqlAgainstHandBuiltOnesAndPlanningApart() throws IOException {
        JsonNode query = report(QUICK + "--queries 3 --plans hand,sql").get(0);

        assertThat(Stream.of("planningMs", "firstPlanningMs", "handBuiltMs"))
                .allMatch(figure -> query.get(figure).doubleValue() > 0);
        assertThat(query.get("handBuiltRatio").doubleValue())
                .isEqualTo(query.get("engineMs").doubleValue()
                        / query.get("handBuiltMs").doubleValue());
        assertThat(output.toString()).contains("SQL / hand-built", "1 correct, 0 refused, 0 failed, 0 wrong");
    }

    @Test
    void timesBothEnginesOnTheSameParquetFiles() throws IOException {
        JsonNode query =
                report(QUICK + "--queries 3 --vs duckdb --source parquet").get(0);

        assertThat(query.get("peerMs").doubleValue()).isPositive();
        assertThat(output.toString()).contains("Parquet files").doesNotContain("in-memory tables");
    }

    @Test
    void twoThreadCountsGiveTheSpeedUpOfBothEngines() throws IOException {
        report(QUICK + "--queries 6 --vs duckdb --threads 1,2");

        JsonNode speedUp = new ObjectMapper()
                .readTree(folder.resolve("report.json").toFile())
                .get("speedUp");
        assertThat(speedUp.get("engine").doubleValue()).isPositive();
        assertThat(speedUp.get("peer").doubleValue()).isPositive();
        assertThat(output.toString()).containsSubsequence("Threads: 1", "Threads: 2", "Speed-up from 1 to 2 threads");
    }

    @Test
    void underALimitAQuerySpillsAndStaysWithinIt() throws IOException {
        JsonNode query =
                report(QUICK + "--serial --queries 18 --memory-limit 600KB").get(0);

        assertThat(query.get("peakBytes").longValue()).isLessThanOrEqualTo(600_000);
        assertThat(query.get("spilledBytes").longValue()).isPositive();
    }

    @Test
    void aQueryThatCannotRunUnderTheLimitFailsTheSuiteAndLeavesNoTotal() {
        assertThat(tpch(QUICK + "--queries 18 --memory-limit 1KB")).isOne();
        assertThat(output.toString())
                .contains("limited to 1,000 bytes", "MEMORY_LIMIT")
                .containsPattern("Total +- ");
    }

    @ParameterizedTest
    @CsvSource({
        "--queries 23, --queries must be from 1 to 22",
        "--scale 0, --scale must be",
        "--threads 0, --threads must be",
        "--memory-limit 64, is not a size",
        "--memory-limit 0MB, is not a size",
        "--deadline 0, --deadline must be",
        "--runs 0, --runs must be",
        "--vs sqlite, Invalid value for option '--vs'",
        "--json no/such/folder.json, --json must name"
    })
    void refusesABadOption(String options, String message) {
        assertThat(tpch(options)).isEqualTo(2);
        assertThat(output.toString()).contains(message);
    }

    private JsonNode report(String options) throws IOException {
        Path json = folder.resolve("report.json");
        int exitCode = tpch(options, "--json", json.toString());
        assertThat(exitCode).as(output.toString()).isZero();
        return new ObjectMapper().readTree(json.toFile()).get("queries");
    }

    private int tpch(String options, String... more) {
        PrintWriter writer = new PrintWriter(output);
        return Main.commandLine()
                .setOut(writer)
                .setErr(writer)
                .execute(Stream.concat(Stream.of(("tpch " + options).split(" ")), Stream.of(more))
                        .toArray(String[]::new));
    }
}
