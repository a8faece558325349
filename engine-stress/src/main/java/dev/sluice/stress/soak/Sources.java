package dev.sluice.stress.soak;

import dev.sluice.stress.workload.Relation;
import dev.sluice.stress.workload.Row;
import dev.sluice.stress.workload.Slice;
import dev.sluice.stress.workload.SlicedTable;
import dev.sluice.table.MemoryTable;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;

/** Makes the random tables of one trial, and checks afterwards that they were given back. Used by the trial's thread. */
final class Sources implements AutoCloseable {
    private static final int MAX_READS = 8;

    private final Dice dice;
    private final int maxRows;
    private final Background background;
    private final Excuses excuses;
    private final List<MemoryTable> memoryTables = new ArrayList<>();
    private final List<SlicedTable> slicedTables = new ArrayList<>();
    private final List<Slice> handedOver = new ArrayList<>();

    Sources(Dice dice, int maxRows, Background background, Excuses excuses) {
        this.dice = dice;
        this.maxRows = maxRows;
        this.background = background;
        this.excuses = excuses;
    }

    /** A source for the plan of {@code owner}. */
    Relation any(Subject owner) {
        return switch (dice.below(6)) {
            case 0 -> Relation.values(rows(maxRows));
            case 1, 2 -> inMemory();
            case 3, 4 -> sliced(owner).scan();
            default -> fedByTheHost(owner);
        };
    }

    /** A table whose every slice the caller has the host add to {@code owner}. */
    SlicedTable toHandOver(Subject owner) {
        SlicedTable table = sliced(owner);
        handedOver.addAll(table.slices());
        return table;
    }

    void audit() {
        slicedTables.forEach(table -> table.leftovers().forEach(background::report));
        handedOver.stream()
                .filter(slice -> slice.uses() != 1)
                .forEach(slice -> background.report("a split was opened or discarded " + slice.uses() + " times"));
    }

    @Override
    public void close() {
        memoryTables.forEach(MemoryTable::close);
    }

    private Relation inMemory() {
        List<Row> rows = rows(maxRows);
        MemoryTable table = MemoryTable.ofRows(Row.TYPE, Row.cells(rows));
        memoryTables.add(table);
        return Relation.scan(table, rows);
    }

    private Relation fedByTheHost(Subject owner) {
        SlicedTable table = toHandOver(owner);
        String input = "input " + slicedTables.size();
        table.slices().forEach(slice -> owner.host(task -> task.addSplit(input, slice)));
        owner.host(task -> task.noMoreSplits(input));
        return table.scan(input);
    }

    private SlicedTable sliced(Subject owner) {
        List<Slice> slices = new ArrayList<>();
        for (int count = dice.below(6), left = count; left > 0; left--) {
            List<Row> rows = rows(maxRows / count);
            slices.add(new Slice(rows, 1 + rows.size() / (1 + dice.below(MAX_READS)), gate(owner)));
        }
        SlicedTable table = new SlicedTable(slices);
        slicedTables.add(table);
        return table;
    }

    /** Reads that are immediate, quick or slow, one of which may go wrong. */
    private Supplier<CompletableFuture<?>> gate(Subject owner) {
        Supplier<CompletableFuture<?>> usual = switch (dice.below(4)) {
            case 0 -> background::delay;
            case 1 -> () -> CompletableFuture.runAsync(() -> {}, background);
            default -> () -> CompletableFuture.completedFuture(null);
        };
        if (!dice.oneIn(30)) {
            return usual;
        }
        Supplier<CompletableFuture<?>> faulty = fault(owner);
        AtomicInteger goodReads = new AtomicInteger(dice.below(MAX_READS / 2));
        return () -> (goodReads.getAndDecrement() == 0 ? faulty : usual).get();
    }

    private Supplier<CompletableFuture<?>> fault(Subject owner) {
        return switch (dice.below(3)) {
            case 0 ->
                () -> {
                    throw excuses.injected();
                };
            case 1 -> () -> background.delay().thenCompose(late -> CompletableFuture.failedFuture(excuses.injected()));
            default ->
                () -> {
                    background.later(() -> owner.task().abort(excuses.injected()));
                    return new CompletableFuture<>();
                };
        };
    }

    private List<Row> rows(int most) {
        int keys = dice.magnitude(14);
        int texts = dice.magnitude(8);
        List<Row> rows = new ArrayList<>();
        for (int left = dice.oneIn(15) ? 0 : dice.below(most + 1); left > 0; left--) {
            rows.add(new Row(
                    dice.oneIn(10) ? null : (long) dice.below(keys),
                    dice.below(100_000),
                    dice.oneIn(10) ? null : "text " + dice.below(texts)));
        }
        return rows;
    }
}
