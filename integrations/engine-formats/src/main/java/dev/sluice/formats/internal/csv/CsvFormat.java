package dev.sluice.formats.internal.csv;

import static dev.sluice.error.ErrorCode.UNKNOWN_COLUMN;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import dev.sluice.error.SluiceException;
import dev.sluice.formats.internal.storage.InputFile;
import dev.sluice.formats.internal.storage.TaskFile;
import dev.sluice.formats.internal.table.FileContents;
import dev.sluice.formats.internal.table.FileFormat;
import dev.sluice.type.RowType;
import dev.sluice.type.Type;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;

/** Reads CSV. Each file has its own layout and spellings; the types are the table's. Thread-safe. */
public final class CsvFormat implements FileFormat {
    /** The characters that a driver takes at a time, which are about a millisecond's work. */
    static final int CHUNK_LENGTH = 200_000;

    private final ReadSettings settings;
    private final int chunkLength;

    public CsvFormat(ReadSettings settings) {
        this(settings, CHUNK_LENGTH);
    }

    public CsvFormat(ReadSettings settings, int chunkLength) {
        this.settings = settings;
        this.chunkLength = chunkLength;
    }

    @Override
    public String name() {
        return "CSV";
    }

    @Override
    public CompletableFuture<FileContents> describe(InputFile file, Executor blocking) {
        return CompletableFuture.supplyAsync(() -> describe(file, TaskFile.of(file, blocking)), blocking);
    }

    @Override
    public RowType merge(List<FileContents> files) {
        if (settings.schema() != null) {
            return settings.schema();
        }
        RowType type = rowType(files.stream()
                .flatMap(file -> ((CsvContents) file).columns().stream())
                .toList());
        for (String name : settings.columnTypes().keySet()) {
            if (!type.contains(name)) {
                throw new SluiceException(
                                UNKNOWN_COLUMN, "columnType names \"" + name + "\", which is not in " + type.names())
                        .in(files.get(0).file().name());
            }
        }
        return type;
    }

    /** Any cell can be tried as any type, and one that does not fit is an error at its line. */
    @Override
    public boolean reads(Type inFile, Type inTable) {
        return true;
    }

    /** Reads through {@code source}, which is not kept, since it may be one task's. */
    private FileContents describe(InputFile file, InputFile source) {
        Layout layout;
        Sample sample;
        try (TextWindow window = open(source)) {
            layout = LayoutFinder.find(file.name(), window, settings);
            sample = Sample.of(source, window, layout, settings);
        }
        List<Long> totals = sample.totalsLines();
        if (!totals.isEmpty()) {
            // Their labels must have no say in the types.
            layout = layout.withTotalsAt(totals);
            try (TextWindow window = open(source)) {
                sample = Sample.of(source, window, layout, settings);
            }
        }
        List<CsvColumn> columns = TypeInference.columns(settings, layout, sample.profiles());
        RowType type = settings.schema() == null ? rowType(columns) : settings.schema();
        return new CsvContents(file, settings, layout, columns, type, sample.estimateRows(), chunkLength);
    }

    /** There may be no task yet to charge. The limit on a row bounds what is held. */
    private TextWindow open(InputFile source) {
        return new TextWindow(source, settings.charset(), bytes -> () -> {});
    }

    private static RowType rowType(List<CsvColumn> columns) {
        Map<String, List<CsvColumn>> byName =
                columns.stream().collect(groupingBy(CsvColumn::name, LinkedHashMap::new, toList()));
        return RowType.of(
                List.copyOf(byName.keySet()),
                byName.values().stream().map(CsvColumn::commonType).toList());
    }
}
