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
import dev.sluice.sql.Sql;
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
        DataSet data = numbers(folder);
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

    @Test
    void eachTextIsCountedByItsOutcomeAndOneThatRunsAwayIsStopped(@TempDir Path folder) throws Exception {
        HarnessOptions options = new HarnessOptions(0, 1);
        options.deadlineSeconds = 1;
        StringWriter output = new StringWriter();

        try (LoadedTables tables = new LoadedTables(numbers(folder))) {
            Sql sql = tables.sqlFor(List.of("numbers"));
            String count = "SELECT count(*) FROM numbers";
            String thousand =
                    "(SELECT a.n FROM numbers a, numbers b, numbers c, numbers d, numbers e, numbers f, numbers g)";
            String endless = "WITH t AS " + thousand + " SELECT max(a.n + b.n + c.n + d.n) FROM t a, t b, t c, t d";
            List<SqlQuery> queries = List.of(
                    new SqlQuery("right", count, sql::plan, null),
                    new SqlQuery("wrong", count, text -> sql.plan(text + " WHERE n > 1"), null),
                    new SqlQuery("endless", count, text -> sql.plan(endless), null),
                    new SqlQuery("refused", "DELETE FROM numbers", sql::plan, null));

            assertThat(new Harness(options, new PrintWriter(output)).run("Numbers", tables, queries))
                    .isFalse();
        }

        assertThat(output.toString()).contains("FAILED: DEADLINE_EXCEEDED", "1 correct, 1 refused, 1 failed, 1 wrong");
    }

    private static DataSet numbers(Path folder) throws Exception {
        DataSet data = new DataSet(folder.resolve("data"));
        List<List<Object>> rows = List.of(List.of(1), List.of(3), List.of(2));
        DataSetWriter.write(data, List.of(new GeneratedTable("numbers", RowType.of("n", Type.INTEGER), rows)));
        return data;
    }
}
