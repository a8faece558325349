package dev.sluice.formats.internal.parquet.read;

import static dev.sluice.error.ErrorCode.INVALID_ARGUMENT;
import static dev.sluice.error.ErrorCode.MALFORMED_FILE;
import static dev.sluice.error.ErrorCode.NUMERIC_OVERFLOW;
import static dev.sluice.error.ErrorCode.TYPE_MISMATCH;

import dev.sluice.batch.Batch;
import dev.sluice.batch.Column;
import dev.sluice.connector.BatchSource;
import dev.sluice.connector.ColumnFilter;
import dev.sluice.connector.ScanContext;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.formats.internal.parquet.layout.Chunk;
import dev.sluice.formats.internal.parquet.layout.Field;
import dev.sluice.formats.internal.parquet.layout.RowGroupPlan;
import dev.sluice.formats.internal.storage.InputFile;
import dev.sluice.formats.internal.storage.Range;
import dev.sluice.formats.internal.storage.RangeStream;
import dev.sluice.formats.internal.storage.ReadAhead;
import dev.sluice.formats.internal.storage.SourceMemory;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Reads one row group, a window of rows at a time. Columns with filters go first, the most selective before the others, and
 * each later column is decoded only for the rows that are left. The engine applies the filters again, so any may be left out.
 */
public final class RowGroupSource implements BatchSource {
    /** The first window is small, since nothing is known yet of how large rows are. */
    private static final int FIRST_WINDOW = 256;

    /** Where few rows pass, a window has up to this many batches of them, so that the batches that come out are not tiny. */
    private static final int MAX_WIDENING = 4;

    private static final int WINDOWS_PER_CALL = 8;

    private final InputFile file;
    private final RowGroupPlan plan;
    private final ScanContext scan;
    private final ReadAhead bytes;
    private final List<ColumnReader> columns = new ArrayList<>();
    private final List<ColumnReader> turns = new ArrayList<>();
    private final Selection selection = new Selection();
    private int[] slots = {};
    private int filtersKnown;

    private int range;
    private long nextRow;
    private int window = FIRST_WINDOW;

    /** Whose turn it is, while a window is open. */
    private int turn;

    private boolean open;
    private @Nullable ColumnReader current;
    private @Nullable CompletableFuture<?> wait;

    public RowGroupSource(InputFile file, RowGroupPlan plan, ScanContext scan, SourceMemory memory) {
        this.file = file;
        this.plan = plan;
        this.scan = scan;
        List<List<Range>> ranges = plan.fields().stream()
                .flatMap(field -> field.leaves().stream())
                .map(leaf -> Objects.requireNonNull(plan.chunks().get(leaf.index())))
                .map(chunk -> chunk.extents().stream().map(Chunk.Extent::bytes).toList())
                .toList();
        this.bytes = ReadAhead.of(file, ranges, scan, memory);
        Iterator<RangeStream> streams =
                IntStream.range(0, ranges.size()).mapToObj(bytes::stream).iterator();
        for (Field field : plan.fields()) {
            String name = scan.columns().name(columns.size());
            columns.add(new ColumnReader(name, field, plan.chunks(), streams, memory));
        }
        turns.addAll(columns);
    }

    @Override
    public @Nullable CompletableFuture<?> isBlocked() {
        return wait == null || wait.isDone() ? null : wait;
    }

    @Override
    public @Nullable Batch next() {
        try {
            for (int windows = 0; windows < WINDOWS_PER_CALL; windows++) {
                if (!open && !openWindow()) {
                    return null;
                }
                wait = readWindow();
                if (wait != null) {
                    break;
                }
                open = false;
                if (selection.count > 0) {
                    return toBatch();
                }
            }
            return Batch.ofRows(scan.memory(), scan.columns(), List.of());
        } catch (RuntimeException e) {
            throw located(e);
        }
    }

    @Override
    public void close() {
        columns.forEach(ColumnReader::close);
        bytes.close();
    }

    /** Returns false at the end of the row group. */
    private boolean openWindow() {
        List<RowGroupPlan.Rows> wanted = plan.rows();
        while (range < wanted.size()
                && Math.max(nextRow, wanted.get(range).from())
                        >= wanted.get(range).to()) {
            range++;
        }
        if (range == wanted.size()) {
            return false;
        }
        long first = Math.max(nextRow, wanted.get(range).from());
        selection.reset(first, (int) Math.min(window, wanted.get(range).to() - first));
        nextRow = first + selection.count;
        addFilters();
        columns.forEach(ColumnReader::startBatch);
        turns.sort(Comparator.comparingDouble(ColumnReader::rank));
        turn = 0;
        open = true;
        return true;
    }

    /** A scan's filters are only ever added to, at the end. */
    private void addFilters() {
        for (List<ColumnFilter> filters = scan.filters(); filtersKnown < filters.size(); filtersKnown++) {
            ColumnFilter filter = filters.get(filtersKnown);
            ColumnReader column = columns.get(scan.columns().indexOf(filter.column()));
            if (column.isFlat()) {
                column.add(filter, scan);
            }
        }
    }

    private @Nullable CompletableFuture<?> readWindow() {
        for (; turn < turns.size() && selection.count > 0; turn++) {
            current = turns.get(turn);
            CompletableFuture<?> missing = current.read(selection);
            if (missing != null) {
                return missing;
            }
            if (current.filters()) {
                narrow(current);
            }
        }
        return null;
    }

    private void narrow(ColumnReader tested) {
        slots = slots.length < selection.count ? new int[selection.count] : slots;
        int kept = tested.test(slots, selection.count);
        if (kept < selection.count) {
            Decoded.compact(selection.rows, slots, kept);
            selection.count = kept;
            for (int earlier = 0; earlier <= turn; earlier++) {
                turns.get(earlier).keep(slots, kept);
            }
        }
    }

    private Batch toBatch() {
        List<Column> made = new ArrayList<>(columns.size());
        long size = 1;
        try {
            for (ColumnReader column : columns) {
                current = column;
                made.add(column.toColumn(selection.count));
                size += column.size();
            }
            long fitting = Math.min(scan.task().batchRows(), scan.task().batchBytes() * selection.count / size);
            long widening = Math.min(MAX_WIDENING, (nextRow - selection.first) / selection.count);
            window = (int) Math.max(1, fitting * widening);
            return Batch.of(scan.columns(), selection.count, made);
        } finally {
            made.forEach(Column::close);
        }
    }

    private SluiceException located(RuntimeException failure) {
        String place = file.name() + ", row group " + plan.ordinal()
                + (current == null ? "" : ", column \"" + current.place() + "\"");
        if (failure instanceof BadPageException) {
            return new SluiceException(MALFORMED_FILE, String.valueOf(failure.getMessage()), failure.getCause())
                    .in(place);
        }
        if (failure instanceof SluiceException coded && !refusesValues(coded.code())) {
            return coded.in(place);
        }
        return new SluiceException(MALFORMED_FILE, "the values are not what the file's schema says", failure).in(place);
    }

    /** Whether this is how a column's factory says that it was given values which its type cannot have. */
    private static boolean refusesValues(ErrorCode code) {
        return code == INVALID_ARGUMENT || code == TYPE_MISMATCH || code == NUMERIC_OVERFLOW;
    }
}
