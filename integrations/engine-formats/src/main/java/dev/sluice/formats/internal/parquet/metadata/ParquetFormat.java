package dev.sluice.formats.internal.parquet.metadata;

import dev.sluice.formats.internal.storage.InputFile;
import dev.sluice.formats.internal.table.FileContents;
import dev.sluice.formats.internal.table.FileFormat;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;

/** Parquet files, known by their footers. */
public final class ParquetFormat implements FileFormat {
    @Override
    public String name() {
        return "Parquet";
    }

    @Override
    public CompletableFuture<FileContents> describe(InputFile file, Executor blocking) {
        return Footer.read(file, blocking).thenApply(footer -> ParquetFile.of(file, footer));
    }
}
