package dev.sluice.formats.internal.csv;

import dev.sluice.batch.Batch;
import dev.sluice.batch.Column;
import dev.sluice.connector.BatchSource;
import dev.sluice.connector.ScanContext;
import dev.sluice.type.RowType;
import dev.sluice.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** One driver's share of a file: it decodes chunks from the feed until there are none. */
final class CsvSource implements BatchSource {
    /** Bounds the arrays of a batch, however wide the file is. */
    private static final int BATCH_CELLS = 1 << 16;

    private final ChunkFeed feed;
    private final ScanContext scan;
    private final int capacity;
    private final List<ColumnDecoder> decoders = new ArrayList<>();
    private final RowParser parser;
    private @Nullable Chunk chunk;

    CsvSource(CsvContents contents, ChunkFeed feed, ScanContext scan) {
        this.feed = feed;
        this.scan = scan;
        Layout layout = contents.layout();
        long rows =
                Math.min(contents.file().size(), BATCH_CELLS / layout.names().size());
        this.capacity = (int) Math.max(1, Math.min(scan.task().batchRows(), rows));
        RowType wanted = scan.columns();
        RowParser.Cells[] cells = new RowParser.Cells[layout.names().size()];
        for (int index = 0; index < wanted.size(); index++) {
            int position = layout.names().indexOf(wanted.name(index));
            decoders.add(decoder(contents, contents.columns().get(position), wanted.type(index)));
            cells[position] = decoders.get(index);
        }
        this.parser = new RowParser(contents.file().name(), layout, contents.settings(), cells);
        feed.join();
    }

    @Override
    public @Nullable CompletableFuture<?> isBlocked() {
        return chunk == null ? feed.isBlocked() : null;
    }

    @Override
    public @Nullable Batch next() {
        if (chunk == null) {
            chunk = feed.poll();
            if (chunk == null) {
                return feed.isExhausted() ? null : batch(0);
            }
            parser.start(chunk.text(), chunk.firstLine());
        }
        int rows = parser.read(capacity);
        if (rows < capacity) {
            closeChunk();
        }
        return batch(rows);
    }

    @Override
    public void close() {
        closeChunk();
        feed.leave();
    }

    private void closeChunk() {
        if (chunk != null) {
            chunk.close();
            chunk = null;
        }
    }

    private Batch batch(int rows) {
        List<Column> columns = new ArrayList<>(decoders.size());
        try {
            decoders.forEach(decoder -> columns.add(decoder.build(scan.memory(), rows)));
        } catch (RuntimeException | Error e) {
            columns.forEach(Column::close);
            throw e;
        }
        return Batch.of(scan.columns(), rows, columns);
    }

    private ColumnDecoder decoder(CsvContents contents, CsvColumn column, Type type) {
        Dialect dialect = contents.layout().dialect();
        return type.equals(Type.VARCHAR)
                ? new TextDecoder(column.textNulls(), column.quotedTextNulls(), dialect.padded(), capacity)
                : new ValueDecoder(
                        column, type, contents.settings(), dialect, scan.task().timeZone(), capacity);
    }
}
