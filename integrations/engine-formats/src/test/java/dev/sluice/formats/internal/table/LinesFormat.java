package dev.sluice.formats.internal.table;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.sluice.batch.Batch;
import dev.sluice.connector.BatchSource;
import dev.sluice.connector.ScanContext;
import dev.sluice.formats.internal.storage.InputFile;
import dev.sluice.formats.internal.storage.Range;
import dev.sluice.formats.internal.storage.ReadAhead;
import dev.sluice.formats.internal.storage.SourceMemory;
import dev.sluice.type.RowType;
import dev.sluice.type.Type;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;

/** A line of names, then a line of numbers for each row, which is a piece of its own. A name with a star is an INTEGER. */
final class LinesFormat implements FileFormat {
    static final long CONTENTS_BYTES = 100;

    final List<String> described = new CopyOnWriteArrayList<>();
    final List<ScanContext> opened = new CopyOnWriteArrayList<>();
    final Set<byte[]> arrays = ConcurrentHashMap.newKeySet();

    @Override
    public String name() {
        return "Lines";
    }

    @Override
    public CompletableFuture<FileContents> describe(InputFile file, Executor blocking) {
        described.add(file.name());
        return file.readAll(new Range(0, file.size()), blocking)
                .thenApply(bytes ->
                        new Contents(file, new String(bytes, UTF_8).lines().toList()));
    }

    private final class Contents implements FileContents {
        private final InputFile file;
        private final List<String> lines;
        private RowType type = RowType.EMPTY;

        Contents(InputFile file, List<String> lines) {
            this.file = file;
            this.lines = lines;
            for (String name : lines.get(0).split(" ", -1)) {
                type = type.and(name.replace("*", ""), name.endsWith("*") ? Type.INTEGER : Type.BIGINT);
            }
        }

        @Override
        public InputFile file() {
            return file;
        }

        @Override
        public RowType rowType() {
            return type;
        }

        @Override
        public long estimateRows() {
            return lines.size() - 1L;
        }

        @Override
        public long heapBytes() {
            return CONTENTS_BYTES;
        }

        @Override
        public CompletableFuture<List<FilePiece>> split(ScanContext scan) {
            List<FilePiece> pieces = new ArrayList<>();
            long offset = lines.get(0).length() + 1L;
            for (String line : lines.subList(1, lines.size())) {
                Range range = new Range(offset, line.length());
                pieces.add((later, memory) -> open(range, later, memory));
                offset = range.end() + 1;
            }
            return completedFuture(pieces);
        }

        private BatchSource open(Range line, ScanContext scan, SourceMemory memory) {
            opened.add(scan);
            ReadAhead ahead = ReadAhead.of(file, List.of(List.of(line)), scan, memory);
            return new BatchSource() {
                private boolean read;

                @Override
                public CompletableFuture<?> isBlocked() {
                    return ahead.stream(0).await(line.offset(), (int) line.length());
                }

                @Override
                @SuppressWarnings("ByteBufferBackingArray") // Only the array's identity is wanted.
                public Batch next() {
                    if (read) {
                        return null;
                    }
                    read = true;
                    ByteBuffer bytes = ahead.stream(0).bytes(line.offset(), (int) line.length());
                    arrays.add(bytes.array());
                    String[] cells = UTF_8.decode(bytes).toString().split(" ", -1);
                    List<Integer> row = scan.columns().names().stream()
                            .map(name -> Integer.valueOf(cells[type.indexOf(name)]))
                            .toList();
                    return Batch.ofRows(scan.memory(), scan.columns(), List.of(row));
                }

                @Override
                public void close() {
                    ahead.close();
                }
            };
        }
    }
}
