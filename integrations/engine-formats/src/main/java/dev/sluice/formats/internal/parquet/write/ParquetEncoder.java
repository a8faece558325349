package dev.sluice.formats.internal.parquet.write;

import dev.sluice.batch.Batch;
import dev.sluice.batch.Column;
import dev.sluice.formats.internal.write.Encoder;
import dev.sluice.memory.MemoryPool;
import dev.sluice.type.Type;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * Gathers rows into row groups, and writes each when it has its rows or its bytes. All work is put off to {@link #drain},
 * whose step is to encode one slice of rows, or to compress or to write one page. For one thread at a time.
 */
final class ParquetEncoder implements Encoder {
    private interface Step {
        void run() throws IOException;
    }

    /** Values are read to the heap, encoded, copied out as a page and compressed. */
    private static final int COPIES_OF_A_SLICE = 4;

    private final FileSchema schema;
    private final ParquetOutput options;
    private final OutputStream out;
    private final RisingCharge groupCharge;
    private final RisingCharge footerCharge;
    private final Budget budget;
    private final Compression compression;
    private final Slicer slicer;
    private final Footer footer;

    // What is due, in this order, before more input.
    private final Queue<byte[]> pages = new ArrayDeque<>();
    private final Queue<Step> steps = new ArrayDeque<>();

    private List<ChunkWriter> chunks = List.of();
    private int groupRows;
    private @Nullable Batch input;
    private int inputRow;

    ParquetEncoder(FileSchema schema, ParquetOutput options, OutputStream out, MemoryPool memory) {
        this.schema = schema;
        this.options = options;
        this.out = out;
        this.groupCharge = new RisingCharge(memory);
        this.footerCharge = new RisingCharge(memory);
        this.budget = Budget.of(options.memoryLimit(), schema.leaves().size());
        this.compression = Compression.of(options.codec());
        this.slicer = new Slicer(budget.slice());
        this.footer = new Footer(schema);
    }

    @Override
    public void write(Batch batch) {
        input = batch;
        inputRow = 0;
    }

    @Override
    public void finish() {
        if (groupRows > 0) {
            endGroup();
        }
        steps.add(this::writeFooter);
    }

    @Override
    public boolean drain() throws IOException {
        if (!pages.isEmpty()) {
            out.write(pages.remove());
        } else if (!steps.isEmpty()) {
            steps.remove().run();
        } else if (input != null) {
            addSlice(input);
        }
        return !pages.isEmpty() || !steps.isEmpty() || input != null;
    }

    @Override
    public void close() {
        groupCharge.release();
        footerCharge.release();
        pages.clear();
        steps.clear();
        chunks = List.of();
    }

    private void addSlice(Batch batch) {
        if (groupRows == 0) {
            chunks = schema.leaves().stream()
                    .map(leaf -> new ChunkWriter(leaf, budget, compression))
                    .toList();
        }
        int most = Math.min(batch.rowCount() - inputRow, options.rowGroupRows() - groupRows);
        Slicer.Slice slice = slicer.next(batch, inputRow, most);
        try (Batch rows = slice.rows()) {
            groupCharge.raiseTo(heldBytes() + COPIES_OF_A_SLICE * slice.bytes());
            Slots slots = Slots.ofRows(rows.rowCount());
            for (int i = 0; i < schema.columns().size(); i++) {
                shred(schema.columns().get(i), rows.column(i), slots);
            }
            groupRows += rows.rowCount();
            inputRow += rows.rowCount();
        }
        input = inputRow < batch.rowCount() ? batch : null;
        long held = heldBytes();
        groupCharge.raiseTo(held);
        if (groupRows == options.rowGroupRows() || held >= budget.rowGroup()) {
            endGroup();
        } else {
            chunks.stream().filter(ChunkWriter::isPageFull).forEach(chunk -> steps.add(chunk::endPage));
        }
    }

    private void shred(FileSchema.Node node, Column column, Slots above) {
        Slots slots = above.withoutNulls(column, node.definition());
        if (node.parts().isEmpty()) {
            chunks.get(node.leaf()).add(column, slots);
        } else if (node.type().kind() == Type.Kind.STRUCT) {
            for (int i = 0; i < node.parts().size(); i++) {
                try (Column field = column.field(i)) {
                    shred(node.parts().get(i), field, slots);
                }
            }
        } else {
            try (Column elements = column.elements()) {
                shred(
                        node.parts().get(0),
                        elements,
                        slots.ofElements(column, node.definition(), node.repetition() + 1));
            }
        }
    }

    private long heldBytes() {
        return chunks.stream().mapToLong(ChunkWriter::heapBytes).sum();
    }

    private void endGroup() {
        footer.addRowGroup(groupRows);
        groupRows = 0;
        chunks.forEach(chunk -> steps.add(() -> endChunk(chunk)));
        chunks = List.of();
        steps.add(groupCharge::release);
    }

    private void endChunk(ChunkWriter chunk) throws IOException {
        chunk.end();
        chunk.describe(footer, options.codec());
        footerCharge.raiseTo(footer.heapBytes());
        chunk.pages().forEach(pages::add);
    }

    private void writeFooter() throws IOException {
        if (footer.writeNext(out)) {
            steps.add(this::writeFooter);
        }
    }
}
