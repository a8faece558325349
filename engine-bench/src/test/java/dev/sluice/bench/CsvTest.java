package dev.sluice.bench;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CsvTest {
    @Test
    void theScanOfLineitemEqualsDuckDb(@TempDir Path folder) throws IOException {
        Path json = folder.resolve("csv.json");
        StringWriter output = new StringWriter();

        int exitCode = Main.commandLine()
                .setOut(new PrintWriter(output))
                .execute(
                        "csv",
                        "--scale=0.01",
                        "--warmups=0",
                        "--runs=1",
                        "--threads=2",
                        "--vs=duckdb",
                        "--json=" + json);

        assertThat(exitCode).isZero();
        assertThat(new ObjectMapper().readTree(json.toFile()).findValuesAsText("correct"))
                .containsExactly("true");
        assertThat(output.toString()).contains("CSV").doesNotContain("loaded its tables", "in-memory tables");
    }
}
