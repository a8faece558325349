package dev.sluice.formats.internal.table;

import dev.sluice.formats.internal.storage.InputFile;
import dev.sluice.type.RowType;
import dev.sluice.type.Type;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;

/** How to read one kind of file. Thread-safe. */
public interface FileFormat {
    /** The name in errors, such as {@code Parquet}. */
    String name();

    /** Reads a file's footer or first rows, and never waits: a call that blocks runs on {@code blocking}. */
    CompletableFuture<FileContents> describe(InputFile file, Executor blocking);

    /** The columns of a table of these files, of which there is at least one. */
    default RowType merge(List<FileContents> files) {
        return MergedColumns.of(files);
    }

    /** Whether a file's column of one type can be read as the table's of another. It holds for what {@link #merge} merged. */
    default boolean reads(Type inFile, Type inTable) {
        return inFile.equals(inTable);
    }
}
