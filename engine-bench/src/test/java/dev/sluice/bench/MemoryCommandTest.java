package dev.sluice.bench;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class MemoryCommandTest {
    private final StringWriter output = new StringWriter();

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(strings = {"sort", "aggregation", "join"})
    void aQueryOverItsLimitSpillsAndIsRight(String name) throws IOException {
        JsonNode figures =
                report("--only " + name + " --limit 8MB --times 2").get(0).get("figures");

        assertThat(figures.get("stateBytes").longValue()).isEqualTo(16_000_000);
        assertThat(figures.get("spilledBytes").longValue()).isGreaterThan(8_000_000);
        assertThat(figures.get("peakBytes").longValue()).isBetween(1L, 8_000_000L);
    }

    @Test
    void aCrowdGivesTheAnswersOfUnlimitedRuns() throws IOException {
        JsonNode figures = report("--only crowd --scale 0.01 --shared-limit 32MB --rounds 2")
                .get(0)
                .get("figures");

        assertThat(figures.get("queries").intValue()).isEqualTo(64);
        assertThat(figures.get("peakBytes").longValue()).isBetween(1L, 32_000_000L);
    }

    @Test
    void aCrowdWhoseQueriesFailFailsTheCommand() {
        assertThat(memory("--only crowd --scale 0.01 --shared-limit 1KB --queries 2 --rounds 1"))
                .isOne();
        assertThat(output.toString()).contains("crowd: WRONG", "MEMORY_LIMIT");
    }

    @Test
    void aFloodFailsNoQueryOfTheQuietGroupAtEitherWeight() throws IOException {
        JsonNode floods = report("--only flood --shared-limit 32MB --seconds 1");

        assertThat(floods.findValuesAsText("name")).containsExactly("flood 1:1", "flood 3:1");
        assertThat(floods).allSatisfy(flood -> {
            assertThat(flood.at("/figures/quietFailed").asInt(-1)).isZero();
            assertThat(flood.at("/figures/floodShare").doubleValue()).isStrictlyBetween(0.0, 1.0);
        });
    }

    @ParameterizedTest
    @CsvSource({
        "--only window, Invalid value for option '--only'",
        "--limit much, is not a size",
        "--times 0, must be positive",
        "--queries 0, --queries must be",
        "--scale 0, --scale must be"
    })
    void refusesABadOption(String options, String message) {
        assertThat(memory(options)).isEqualTo(2);
        assertThat(output.toString()).contains(message);
    }

    private JsonNode report(String options) throws IOException {
        Path json = folder.resolve("report.json");
        int exitCode = memory(options, "--json", json.toString());
        assertThat(exitCode).as(output.toString()).isZero();
        return new ObjectMapper().readTree(json.toFile()).get("benchmarks");
    }

    private int memory(String options, String... more) {
        PrintWriter writer = new PrintWriter(output);
        return Main.commandLine()
                .setOut(writer)
                .setErr(writer)
                .execute(Stream.concat(Stream.of(("memory " + options).split(" ")), Stream.of(more))
                        .toArray(String[]::new));
    }
}
