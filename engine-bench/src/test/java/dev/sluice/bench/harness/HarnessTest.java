package dev.sluice.bench.harness;

import static dev.sluice.dsl.Expressions.desc;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.sluice.bench.data.DataSet;
import dev.sluice.bench.data.DataSetWriter;
import dev.sluice.bench.data.GeneratedTable;
import dev.sluice.bench.data.LoadedTables;
import dev.sluice.plan.PlanNode;
import dev.sluice.type.RowType;
import dev.sluice.type.Type;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HarnessTest {
    @Test
    void aWrongAnswerFailsTheSuiteAndGetsNoTime(@TempDir Path folder) throws Exception {
        DataSet data = new DataSet(folder.resolve("data"));
        List<List<Object>> rows = List.of(List.of(1), List.of(3), List.of(2));
        DataSetWriter.write(data, List.of(new GeneratedTable("numbers", RowType.of("n", Type.INTEGER), rows)));
        HarnessOptions options = new HarnessOptions(1, 2);
        options.peer = HarnessOptions.Peer.DUCKDB;
        options.json = folder.resolve("report.json");
        StringWriter output = new StringWriter();

        try (LoadedTables tables = new LoadedTables(data)) {
            PlanNode largest = tables.scan("numbers").topN(2, desc("n")).build();
            List<Query> queries = List.of(
                    new Query("wrong", largest, "FROM numbers ORDER BY n LIMIT 2", List.of("n")),
                    new Query("right", largest, "FROM numbers ORDER BY n DESC LIMIT 2", List.of("n")));

            assertThat(new Harness(options, new PrintWriter(output)).run("Numbers", tables, queries))
                    .isFalse();
        }

        JsonNode report = new ObjectMapper().readTree(options.json.toFile());
        assertThat(report.findValues("correct")).map(JsonNode::booleanValue).containsExactly(false, true);
        assertThat(report.findValues("engineMs")).map(JsonNode::isNumber).containsExactly(false, true);
        assertThat(report.get("totalEngineMs").isNull()).isTrue();
        assertThat(output.toString()).contains("WRONG: row 1 is [3], but the peer has [1]");
    }
}
