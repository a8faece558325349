package dev.sluice.bench;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

class TpcdsTest {
    private final StringWriter output = new StringWriter();

    @Test
    @Timeout(300)
    void everyTextThatHasAnAnswerEqualsDuckDb(@TempDir Path folder) throws IOException {
        Path json = folder.resolve("tpcds.json");

        run("tpcds", "--scale=0.01", "--warmups=0", "--runs=1", "--threads=2", "--json=" + json);

        JsonNode report = new ObjectMapper().readTree(json.toFile());
        // With so few rows, a sum or a count that two of the texts divide by is zero.
        assertThat(report.get("queries"))
                .hasSize(103)
                .filteredOn(query -> !query.get("correct").booleanValue())
                .extracting(query -> query.get("problem").textValue())
                .allSatisfy(problem -> assertThat(problem).contains("DuckDB has no answer", "Division by zero"))
                .hasSizeLessThanOrEqualTo(2);
    }

    @Test
    void refusesAQueryThatThereIsNot() {
        assertThat(run("tpcds", "--queries=15a")).isEqualTo(2);
        assertThat(output.toString()).contains("--queries must be from 1 to 99");
    }

    private int run(String... arguments) {
        PrintWriter writer = new PrintWriter(output);
        return Main.commandLine().setOut(writer).setErr(writer).execute(arguments);
    }
}
