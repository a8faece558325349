package dev.sluice.bench.spark;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import picocli.CommandLine;

class SparkTpchTest {
    private final StringWriter output = new StringWriter();

    @Test
    void anAggregationAJoinAndASubqueryRunInSluiceAndEqualPlainSpark(@TempDir Path folder) throws IOException {
        Path json = folder.resolve("figures.json");

        int status = runOnce("--scale=0.01", "--queries=1,3,22", "--plans", "--json=" + json);

        assertThat(status).as(output.toString()).isZero();
        assertThat(output.toString()).contains("SluiceScan", "SluiceHashJoin", "Plain Spark takes");
        JsonNode figures = new ObjectMapper().readTree(json.toFile());
        assertThat(figures.findValuesAsText("query")).containsExactly("1", "3", "22");
        assertThat(figures.findValuesAsText("outcome")).containsOnly("correct");
    }

    @Test
    @Tag("spark-full")
    @Timeout(600)
    void allQueriesRunInSluiceAndEqualPlainSpark() {
        int status = runOnce("--scale=0.1");

        assertThat(status).as(output.toString()).isZero();
        assertThat(output.toString().lines().filter(line -> line.endsWith(" correct")))
                .hasSize(22);
    }

    @Test
    @Tag("spark-full")
    void aQueryThatStaysInSparkFailsAndItsSubqueryIsCounted() {
        int status = runOnce("--scale=0.01", "--queries=22", "--conf=spark.sql.extensions=");

        assertThat(status).isOne();
        assertThat(output.toString()).contains("FAILED: only 0/3 scans, 0/1 joins and 0/4 aggregations in Sluice");
    }

    @Test
    void aBadOptionIsRefusedBeforeSparkStarts() {
        assertThat(runOnce("--queries=23")).isEqualTo(2);
        assertThat(output.toString()).contains("--queries must be from 1 to 22, not 23");
    }

    @Test
    void resultsMustAgreeInValueScaleOrderAndCount() {
        SparkRun plain = returning("1.50", "2.00");

        assertThat(returning("1.50", "2.00").differenceFrom(plain)).isEmpty();
        assertThat(returning("1.50", "2.01").differenceFrom(plain))
                .hasValue("row 2 is [2.01], but plain Spark has [2.00]");
        assertThat(returning("1.5", "2.00").differenceFrom(plain)).isPresent();
        assertThat(returning("2.00", "1.50").differenceFrom(plain)).isPresent();
        assertThat(returning("1.50").differenceFrom(plain)).hasValue("1 rows, but plain Spark has 2");
    }

    private static SparkRun returning(String... decimals) {
        List<List<Object>> rows = Stream.of(decimals)
                .map(decimal -> List.<Object>of(new BigDecimal(decimal)))
                .toList();
        return new SparkRun(0, rows, "", null, 0, 0);
    }

    private int runOnce(String... options) {
        return new CommandLine(new SparkTpchCommand())
                .setOut(new PrintWriter(output))
                .setErr(new PrintWriter(output))
                .execute(Stream.concat(Stream.of("--warmups=0", "--runs=1"), Stream.of(options))
                        .toArray(String[]::new));
    }
}
