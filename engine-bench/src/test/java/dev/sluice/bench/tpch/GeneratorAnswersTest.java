package dev.sluice.bench.tpch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Engine;
import dev.sluice.bench.data.LoadedTables;
import dev.sluice.task.Task;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Checks every plan against the answer for scale 0.01 in the generator's jar. */
class GeneratorAnswersTest {
    private static LoadedTables tables;
    private static Engine engine;

    @BeforeAll
    static void load() throws IOException, InterruptedException {
        tables = new LoadedTables(TpchGenerator.dataSet(new BigDecimal("0.01")));
        engine = Engine.builder().threads(3).build();
    }

    @AfterAll
    static void close() {
        engine.close();
        tables.close();
    }

    static IntStream queries() {
        return IntStream.rangeClosed(1, 22);
    }

    @ParameterizedTest
    @MethodSource("queries")
    void aSerialRunGivesTheAnswer(int number) {
        try (Task task = engine.newTask(TpchQueries.query(number, tables).plan())) {
            assertAnswer(number, task.toRows());
        }
    }

    @ParameterizedTest
    @MethodSource("queries")
    void aParallelRunGivesTheAnswer(int number) {
        try (Task task = engine.newTask(TpchQueries.query(number, tables).plan())) {
            assertAnswer(number, task.start(4).toRows());
        }
    }

    static void assertAnswer(int number, List<List<Object>> rows) {
        List<List<String>> answer = TpchQueries.resource("q" + number + ".result")
                .lines()
                .filter(line -> !line.startsWith("--"))
                .map(line -> List.of(line.split("\\|")))
                .toList();
        assertThat(rows).hasSameSizeAs(answer);
        for (int row = 0; row < rows.size(); row++) {
            assertThat(printedLike(rows.get(row), answer.get(row)))
                    .as("row %d", row + 1)
                    .isEqualTo(answer.get(row));
        }
    }

    private static List<String> printedLike(List<Object> row, List<String> model) {
        return IntStream.range(0, row.size())
                .mapToObj(column -> printedLike(row.get(column), model.get(column)))
                .toList();
    }

    private static String printedLike(Object value, String model) {
        if (!(value instanceof Number)) {
            return String.valueOf(value);
        }
        int scale = new BigDecimal(model).scale();
        return new BigDecimal(value.toString())
                .setScale(scale, RoundingMode.HALF_UP)
                .toPlainString();
    }
}
