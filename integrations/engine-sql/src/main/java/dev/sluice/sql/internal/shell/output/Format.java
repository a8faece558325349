package dev.sluice.sql.internal.shell.output;

import dev.sluice.batch.Batch;
import dev.sluice.formats.ArrowFiles;
import dev.sluice.formats.BatchWriter;
import dev.sluice.formats.Csv;
import dev.sluice.formats.CsvOptions;
import dev.sluice.formats.Parquet;
import dev.sluice.memory.MemoryPool;
import dev.sluice.type.RowType;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** A way to write a result. */
public enum Format {
    TABLE,
    CSV(".csv"),
    TSV(".tsv"),
    JSON(".json", ".jsonl", ".ndjson"),
    PARQUET(".parquet"),
    ARROW_FILE(".arrow", ".feather"),
    ARROW_STREAM(".arrows");

    @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable.
    private final List<String> extensions;

    Format(String... extensions) {
        this.extensions = List.of(extensions);
    }

    /** The format that a file's name asks for, before any {@code .gz}; a table if it asks for none. */
    public static Format of(Path file) {
        String name = file.toString().toLowerCase(Locale.ROOT).replaceFirst("\\.gz$", "");
        return Stream.of(values())
                .filter(format -> format.extensions.stream().anyMatch(name::endsWith))
                .findFirst()
                .orElse(TABLE);
    }

    /** Whether one result may follow another in a stream. */
    public boolean isText() {
        return this != PARQUET && this != ARROW_FILE && this != ARROW_STREAM;
    }

    public RowWriter open(RowType type, OutputStream out, MemoryPool memory) throws IOException {
        return switch (this) {
            case TABLE -> new TableWriter(type, out);
            case JSON -> new JsonLinesWriter(type, out);
            case CSV -> new Encoded(Csv.format().open(type, out, memory));
            case TSV ->
                new Encoded(
                        Csv.format(CsvOptions.builder().delimiter('\t').build()).open(type, out, memory));
            case PARQUET -> new Encoded(Parquet.format().open(type, out, memory));
            case ARROW_FILE -> new Encoded(ArrowFiles.fileFormat().open(type, out, memory));
            case ARROW_STREAM -> new Encoded(ArrowFiles.streamFormat().open(type, out, memory));
        };
    }

    private record Encoded(BatchWriter writer) implements RowWriter {
        @Override
        public void write(Batch batch) {
            writer.write(batch);
        }

        @Override
        public void finish() {
            writer.finish();
        }

        @Override
        public void close() {
            writer.close();
        }
    }
}
