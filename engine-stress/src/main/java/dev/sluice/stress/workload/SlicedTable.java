package dev.sluice.stress.workload;

import dev.sluice.connector.BatchSource;
import dev.sluice.connector.ScanContext;
import dev.sluice.connector.Split;
import dev.sluice.connector.SplitSource;
import dev.sluice.connector.Table;
import dev.sluice.connector.TableSnapshot;
import dev.sluice.dsl.PlanBuilder;
import dev.sluice.type.RowType;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

/** An asynchronous table of {@link Slice}s, which counts the snapshots and sources that are open. Thread-safe. */
public final class SlicedTable implements Table {
    private final List<Slice> slices;
    private final AtomicInteger open = new AtomicInteger();

    public SlicedTable(List<Slice> slices) {
        this.slices = slices;
    }

    /** A scan that lists the slices itself. */
    public Relation scan() {
        return Relation.scan(this, rows());
    }

    /** A scan to which the host must add the slices. */
    public Relation scan(String splitInput) {
        return new Relation(PlanBuilder.scan(this, splitInput), rows(), false);
    }

    public List<Slice> slices() {
        return slices;
    }

    /** What is wrong, if no task is using the table. */
    public List<String> leftovers() {
        return open.get() == 0 ? List.of() : List.of(open + " snapshots or sources are open");
    }

    @Override
    public RowType rowType() {
        return Row.TYPE;
    }

    @Override
    public TableSnapshot snapshot() {
        open.incrementAndGet();
        return new TableSnapshot() {
            @Override
            public SplitSource splits(ScanContext scan) {
                return SplitSource.of(slices);
            }

            @Override
            public BatchSource open(Split split, ScanContext scan) {
                open.incrementAndGet();
                return ((Slice) split).open(scan.memory(), open::decrementAndGet);
            }

            @Override
            public void close() {
                open.decrementAndGet();
            }
        };
    }

    private List<Row> rows() {
        return slices.stream().flatMap(slice -> slice.rows().stream()).toList();
    }
}
