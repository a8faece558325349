package dev.sluice.stress.fuzz.data;

import dev.sluice.dsl.PlanBuilder;
import dev.sluice.table.MemoryTable;
import java.util.IdentityHashMap;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Makes tables of datasets, each once, and owns them. One thread. */
public final class Tables implements AutoCloseable {
    private static final int PIECES = 3;

    private final IdentityHashMap<Dataset, MemoryTable> stored = new IdentityHashMap<>();

    /** The rows as a table or as literal values; {@code variant} picks which, and how they are encoded. */
    public PlanBuilder read(Dataset data, long variant) {
        return switch (Math.floorMod(variant, 8)) {
            case 0 -> PlanBuilder.values(data.type(), data.rows());
            case 1, 2, 3 -> PlanBuilder.scan(stored.computeIfAbsent(data, Tables::store));
            default -> PlanBuilder.scan(new EncodedTable(data, variant));
        };
    }

    @Override
    public void close() {
        stored.values().forEach(MemoryTable::close);
    }

    /** In several pieces, so that even a small table has pages to skip and to share among drivers. */
    private static MemoryTable store(Dataset data) {
        MemoryTable table = MemoryTable.ofRows(data.type(), List.of()).named(data.name());
        int size = data.rows().size();
        for (int piece = 0; piece < PIECES; piece++) {
            List<List<@Nullable Object>> rows = data.rows().subList(size * piece / PIECES, size * (piece + 1) / PIECES);
            try (MemoryTable pages = MemoryTable.ofRows(data.type(), rows)) {
                table.append(pages);
            }
        }
        return table;
    }
}
