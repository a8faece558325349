package dev.sluice.formats.internal.ipc;

import static dev.sluice.formats.internal.ipc.Faults.malformed;

import dev.sluice.batch.Batch;
import dev.sluice.connector.BatchSource;
import dev.sluice.connector.ScanContext;
import dev.sluice.formats.internal.ipc.MessageCursor.Framed;
import dev.sluice.formats.internal.storage.Range;
import dev.sluice.formats.internal.storage.ReadAhead;
import dev.sluice.formats.internal.storage.SourceMemory;
import dev.sluice.type.RowType;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.apache.arrow.flatbuf.DictionaryBatch;
import org.apache.arrow.flatbuf.MessageHeader;
import org.apache.arrow.flatbuf.RecordBatch;
import org.jspecify.annotations.Nullable;

/** Reads some record batches of a file, after the dictionaries that the wanted columns need. A driver makes every call. */
final class IpcSource implements BatchSource {
    private static final int CALL_BYTES = 1 << 20;

    /** What a step counts for besides its bytes, so that a call ends also among empty messages. */
    private static final int STEP_BYTES = 1 << 10;

    private final IpcContents contents;
    private final RowType columns;
    private final SourceMemory memory;

    /** The places of the wanted columns in the file, rising. */
    private final List<Integer> wanted;

    private final Set<Long> wantedDictionaries = new HashSet<>();
    private final Set<Long> seenDictionaries = new HashSet<>();
    private final ColumnImport importer;
    private final ReadAhead readAhead;
    private final MessageCursor batches;
    private MessageCursor cursor;
    private @Nullable Pending pending;

    /** A body that is being read, and what then makes a batch or a dictionary of it. */
    private record Pending(BodyLoad body, Function<BodyLoad, @Nullable Batch> finish) {}

    IpcSource(IpcContents contents, List<Range> batchRanges, ScanContext scan, SourceMemory memory) {
        this.contents = contents;
        this.columns = scan.columns();
        this.memory = memory;
        this.wanted = columns.names().stream()
                .map(contents.rowType()::indexOf)
                .sorted()
                .toList();
        wanted.forEach(index -> contents.schema().columns().get(index).addDictionariesTo(wantedDictionaries));
        List<Range> dictionaryRanges = wantedDictionaries.isEmpty() ? List.of() : contents.dictionaries();
        this.importer = new ColumnImport(contents.schema(), memory.pool());
        this.readAhead = ReadAhead.of(contents.file(), List.of(dictionaryRanges, batchRanges), scan, memory);
        this.cursor = new MessageCursor(readAhead.stream(0), dictionaryRanges, false);
        this.batches = new MessageCursor(readAhead.stream(1), batchRanges, contents.isStream());
    }

    @Override
    public @Nullable CompletableFuture<?> isBlocked() {
        return cursor.isBlocked();
    }

    @Override
    public @Nullable Batch next() {
        try {
            return advance();
        } catch (RuntimeException e) {
            throw Faults.in(
                    "the message at byte " + cursor.messageStart() + " of "
                            + contents.file().name(),
                    e);
        }
    }

    @Override
    public void close() {
        if (pending != null) {
            pending.body().close();
        }
        importer.close();
        readAhead.close();
    }

    private @Nullable Batch advance() {
        for (long work = 0; work < CALL_BYTES && cursor.isBlocked() == null; work += STEP_BYTES) {
            if (pending != null && !pending.body().isComplete()) {
                work += pending.body().step(cursor);
            } else if (pending != null) {
                Batch batch = finish(pending);
                if (batch != null) {
                    return batch;
                }
            } else if (!cursor.isAtEnd()) {
                Framed message = cursor.next();
                if (message != null) {
                    pending = start(message);
                    work += message.metadata().length();
                }
            } else if (!batches.isAtEnd()) {
                cursor = batches;
            } else {
                return null;
            }
            if (memory.neededBytes() > 0) {
                break;
            }
        }
        return Batch.ofRows(memory.pool(), columns, List.of());
    }

    private @Nullable Batch finish(Pending complete) {
        pending = null;
        try (BodyLoad body = complete.body()) {
            return complete.finish().apply(body);
        }
    }

    /** Null if nothing of the message is wanted. */
    private @Nullable Pending start(Framed message) {
        boolean amongBatches = cursor.equals(batches);
        byte kind = message.header().headerType();
        if (kind == MessageHeader.RecordBatch && amongBatches) {
            return startBatch(message, (RecordBatch) message.header().header(new RecordBatch()));
        }
        if (kind == MessageHeader.DictionaryBatch && (contents.isStream() || !amongBatches)) {
            return startDictionary(message, (DictionaryBatch) message.header().header(new DictionaryBatch()));
        }
        throw malformed("a message of kind " + kind + " does not belong here");
    }

    private Pending startBatch(Framed message, RecordBatch batch) {
        List<StoredVector> all = BatchLayout.of(batch, contents.schema().columns(), message.body());
        int rows = (int) batch.length();
        return new Pending(
                load(wanted.stream().map(all::get).toList(), message, batch),
                body -> Batch.of(
                        columns,
                        rows,
                        columns.names().stream()
                                .map(name -> body.column(Collections.binarySearch(
                                        wanted, contents.rowType().indexOf(name))))
                                .toList()));
    }

    private @Nullable Pending startDictionary(Framed message, DictionaryBatch dictionary) {
        long id = dictionary.id();
        boolean isDelta = dictionary.isDelta();
        StoredField entries = contents.schema().dictionaries().get(id);
        if (entries == null) {
            throw malformed("dictionary " + id + " is not in the schema");
        }
        if (!seenDictionaries.add(id) && !isDelta && !contents.isStream()) {
            throw malformed("dictionary " + id + " is replaced, which only a stream may do");
        }
        if (!wantedDictionaries.contains(id)) {
            return null;
        }
        RecordBatch batch = dictionary.data();
        return new Pending(load(BatchLayout.of(batch, List.of(entries), message.body()), message, batch), body -> {
            importer.define(id, body.column(0), isDelta);
            return null;
        });
    }

    private BodyLoad load(List<StoredVector> vectors, Framed message, RecordBatch batch) {
        return new BodyLoad(vectors, BufferCodec.of(message.header(), batch), importer, memory);
    }
}
