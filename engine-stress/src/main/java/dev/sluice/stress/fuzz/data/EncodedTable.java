package dev.sluice.stress.fuzz.data;

import dev.sluice.batch.Batch;
import dev.sluice.batch.Column;
import dev.sluice.connector.BatchSource;
import dev.sluice.connector.ScanContext;
import dev.sluice.connector.Split;
import dev.sluice.connector.SplitSource;
import dev.sluice.connector.Table;
import dev.sluice.connector.TableSnapshot;
import dev.sluice.memory.MemoryPool;
import dev.sluice.type.RowType;
import dev.sluice.type.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Gives a dataset in splits of random size, with each column flat, constant or a dictionary. A dictionary also holds
 * entries that no row uses. The seed settles all of it. Immutable.
 */
public final class EncodedTable implements Table, TableSnapshot {
    private static final int MOST_SPLITS = 6;

    private final Dataset data;
    private final long seed;

    private record Range(int start, int end) implements Split {}

    public EncodedTable(Dataset data, long seed) {
        this.data = data;
        this.seed = seed;
    }

    @Override
    public RowType rowType() {
        return data.type();
    }

    @Override
    public TableSnapshot snapshot() {
        return this;
    }

    @Override
    public SplitSource splits(ScanContext scan) {
        Choices choices = new Choices(seed);
        List<Range> ranges = new ArrayList<>();
        int start = 0;
        for (int left = choices.below(MOST_SPLITS); left >= 0; left--) {
            int end = left == 0
                    ? data.rows().size()
                    : choices.between(start, (start + data.rows().size()) / 2);
            ranges.add(new Range(start, end));
            start = end;
        }
        return SplitSource.of(ranges);
    }

    @Override
    public BatchSource open(Split split, ScanContext scan) {
        Range range = (Range) split;
        return new BatchSource() {
            private boolean read = range.start == range.end;

            @Override
            public @Nullable Batch next() {
                if (read) {
                    return null;
                }
                read = true;
                return batch(range, scan.memory());
            }
        };
    }

    private Batch batch(Range range, MemoryPool pool) {
        Choices choices = new Choices(seed, range.start);
        List<List<@Nullable Object>> rows = data.rows().subList(range.start, range.end);
        List<Column> columns = new ArrayList<>();
        try {
            for (int channel = 0; channel < rowType().size(); channel++) {
                int index = channel;
                List<@Nullable Object> values = rows.stream()
                        .<@Nullable Object>map(row -> row.get(index))
                        .toList();
                columns.add(encode(pool, rowType().type(index), values, choices));
            }
            return Batch.of(rowType(), rows.size(), columns);
        } finally {
            columns.forEach(Column::close);
        }
    }

    /** Java calls two maps equal whatever the order of their entries; as values they differ. */
    private static Object identity(@Nullable Object value) {
        return Arrays.asList(value, String.valueOf(value));
    }

    private static Column encode(MemoryPool pool, Type type, List<@Nullable Object> values, Choices choices) {
        if (choices.oneIn(2)) {
            return Column.of(pool, type, values);
        }
        if (values.stream().map(EncodedTable::identity).distinct().count() == 1) {
            return Column.constant(pool, type, values.get(0), values.size());
        }
        List<@Nullable Object> entries = new ArrayList<>();
        entries.add(new RandomValues(choices).value(type, RandomValues.Spread.EXTREME));
        Map<Object, Integer> known = new HashMap<>();
        boolean nullIsEntry = choices.oneIn(2);
        int[] codes = new int[values.size()];
        boolean[] nulls = new boolean[values.size()];
        for (int row = 0; row < codes.length; row++) {
            Object value = values.get(row);
            if (known.putIfAbsent(identity(value), entries.size()) == null) {
                entries.add(value);
            }
            nulls[row] = value == null && !nullIsEntry;
            codes[row] = nulls[row] ? 0 : known.getOrDefault(identity(value), 0);
        }
        try (Column dictionary = Column.of(pool, type, entries)) {
            return Column.dictionary(pool, dictionary, codes, nulls, codes.length);
        }
    }
}
