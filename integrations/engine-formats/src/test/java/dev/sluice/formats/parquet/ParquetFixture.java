package dev.sluice.formats.parquet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.Engine;
import dev.sluice.connector.Table;
import dev.sluice.dsl.PlanBuilder;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.expression.Expression;
import dev.sluice.formats.Parquet;
import dev.sluice.task.Task;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;

/** What the tests of Parquet reading share: a folder, and an engine whose closing reports what they leaked. */
abstract class ParquetFixture {
    static Engine engine;

    @TempDir
    static Path folder;

    @BeforeAll
    static void startEngine() {
        engine = Engine.create();
    }

    @AfterAll
    static void closeEngine() {
        engine.close();
    }

    static Path save(byte[] bytes) {
        try {
            return Files.write(Files.createTempFile(folder, "sample", ".parquet"), bytes);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static Table table(Sample sample) {
        return Parquet.table(save(sample.bytes()));
    }

    static List<List<Object>> rows(PlanBuilder plan) {
        try (Task task = engine.newTask(plan.build())) {
            return task.start(1).toRows();
        }
    }

    static List<List<Object>> rows(Table table) {
        return rows(PlanBuilder.scan(table));
    }

    static List<List<Object>> rows(Table table, Expression filter) {
        return rows(PlanBuilder.scan(table).filter(filter));
    }

    static List<Object> firstColumn(List<List<Object>> rows) {
        return rows.stream().map(row -> row.get(0)).toList();
    }

    static List<Object> values(Sample sample) {
        return firstColumn(rows(table(sample)));
    }

    static void assertRefused(Sample sample, ErrorCode code, String... phrases) {
        assertRefused(save(sample.bytes()), code, phrases);
    }

    static void assertRefused(Path file, ErrorCode code, String... phrases) {
        assertThatThrownBy(() -> rows(Parquet.table(file)))
                .isInstanceOfSatisfying(
                        SluiceException.class,
                        error -> assertThat(error.code()).as(error.getMessage()).isEqualTo(code))
                .hasMessageContaining(file.getFileName().toString())
                .satisfies(error -> assertThat(phrases)
                        .allSatisfy(phrase -> assertThat(error).hasMessageContaining(phrase)));
    }
}
