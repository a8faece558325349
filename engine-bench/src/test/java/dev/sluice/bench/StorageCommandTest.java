package dev.sluice.bench;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import org.junit.jupiter.api.Test;

class StorageCommandTest {
    private final StringWriter output = new StringWriter();

    @Test
    void everyScanGivesDuckDbsAnswerAndCountsItsRequests() {
        assertThat(storage("--rows 1000 --latency 1 --runs 1")).isZero();
        assertThat(output.toString()).containsPattern("count .* ms +0 ").containsPattern("all_columns .* ms +1 ");
    }

    @Test
    void aBadOptionIsRefused() {
        assertThat(storage("--rows 0")).isEqualTo(2);
        assertThat(output.toString()).contains("--rows must be");
    }

    private int storage(String options) {
        PrintWriter writer = new PrintWriter(output, true);
        return Main.commandLine().setOut(writer).setErr(writer).execute(("storage " + options).split(" "));
    }
}
