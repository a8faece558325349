package dev.sluice.formats;

import static dev.sluice.testing.Contracts.checkOperator;
import static dev.sluice.testing.Contracts.checkTable;

import dev.sluice.Engine;
import dev.sluice.dsl.PlanBuilder;
import dev.sluice.type.RowType;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FileTableContractTest {
    private static final RowType TYPE = EveryType.TYPE.select(List.of("medium", "words"));

    @TempDir
    Path folder;

    @Test
    void parquetKeepsTheContract() throws IOException {
        checkTable(Parquet.table(written(Parquet.format(Parquet.Codec.SNAPPY, 4))));
    }

    @Test
    void arrowKeepsTheContract() throws IOException {
        checkTable(ArrowFiles.table(written(ArrowFiles.fileFormat())));
    }

    @Test
    void csvKeepsTheContract() throws IOException {
        checkTable(Csv.table(written(Csv.format())));
    }

    @Test
    void theWriterKeepsTheContract() {
        checkOperator(PlanBuilder.values(TYPE, EveryType.rows(TYPE, 4))
                .then(Parquet.format().writeTo(folder.resolve("out"))));
    }

    private Path written(OutputFormat format) throws IOException {
        try (Engine engine = Engine.create()) {
            return Files.write(
                    folder.resolve("rows"), EveryType.write(engine, format, TYPE, EveryType.rows(TYPE, 10), 1));
        }
    }
}
