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

class OperatorsTest {
    private static final String QUICK = "--rows 20000 --warmups 0 --runs 1 --threads 2";

    private final StringWriter output = new StringWriter();

    @TempDir
    Path folder;

    @Test
    void everyCaseEqualsDuckDb() throws IOException {
        assertThat(report(QUICK).findValuesAsText("correct")).hasSize(25).containsOnly("true");
    }

    @Test
    void casesAreChosenByNameOrByFamily() throws IOException {
        JsonNode report = report(QUICK + " --vs duckdb --cases group-string-100,sort");

        assertThat(report.findValuesAsText("query")).containsExactly("group-string-100", "sort-integer", "sort-string");
        assertThat(report.findValues("peerMs")).allMatch(JsonNode::isNumber);
    }

    @ParameterizedTest
    @CsvSource({"--cases sor, --cases has no 'sor'", "--rows 0, --rows must be"})
    void refusesABadOption(String options, String message) {
        assertThat(operators(options)).isEqualTo(2);
        assertThat(output.toString()).contains(message);
    }

    private JsonNode report(String options) throws IOException {
        Path json = folder.resolve("report.json");
        assertThat(operators(options, "--json", json.toString()))
                .as(output::toString)
                .isZero();
        return new ObjectMapper().readTree(json.toFile());
    }

    private int operators(String options, String... more) {
        PrintWriter writer = new PrintWriter(output);
        return Main.commandLine()
                .setOut(writer)
                .setErr(writer)
                .execute(Stream.concat(Stream.of(("operators " + options).split(" ")), Stream.of(more))
                        .toArray(String[]::new));
    }
}
