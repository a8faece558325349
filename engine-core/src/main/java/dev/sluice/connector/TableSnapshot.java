package dev.sluice.connector;

import java.util.List;

/** One task's unchanging view of a table. Several drivers call it at once, and no call may wait. */
@FunctionalInterface
public interface TableSnapshot extends AutoCloseable {
    /** Lists the pieces that drivers read in parallel. By default the table is one piece. */
    default SplitSource splits(ScanContext scan) {
        return SplitSource.of(List.of(Split.WHOLE_TABLE));
    }

    /** Starts to read a split. The engine closes the source. */
    BatchSource open(Split split, ScanContext scan);

    /** Whether sources leave out every row that this filter rejects. If not, the engine applies it again. */
    default boolean enforces(ColumnFilter filter) {
        return false;
    }

    /** Called once, after every source is closed. */
    @Override
    default void close() {}
}
