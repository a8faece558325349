package dev.sluice.formats;

import dev.sluice.Engine;
import dev.sluice.connector.Table;
import dev.sluice.dsl.PlanBuilder;
import dev.sluice.formats.internal.csv.CsvFormat;
import dev.sluice.formats.internal.table.FileTable;
import dev.sluice.task.Task;
import java.nio.file.Path;
import java.util.List;

/** Makes and reads CSV tables for tests. */
final class CsvTables {
    private CsvTables() {}

    /** A table whose drivers take so few characters at a time that a small file is read in parallel. */
    static Table inChunks(Path file, CsvOptions options, int chunkLength) {
        return FileTable.of(
                new CsvFormat(options.settings(), chunkLength), FileSet.of(file).listing());
    }

    static List<List<Object>> rows(Engine engine, Table table, int drivers) {
        try (Task task = engine.newTask(PlanBuilder.scan(table).build())) {
            return task.start(drivers).toRows();
        }
    }
}
