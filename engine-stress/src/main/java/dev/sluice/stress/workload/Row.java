package dev.sluice.stress.workload;

import dev.sluice.batch.Batch;
import dev.sluice.type.RowType;
import dev.sluice.type.Type;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** The one shape of row that every {@link Relation} has, so that any step can follow any other. */
public record Row(@Nullable Long key, long value, @Nullable String text) {
    public static final RowType TYPE = RowType.of("key", Type.BIGINT, "value", Type.BIGINT, "text", Type.VARCHAR);

    /** Rows whose values count up from {@code first}, with few distinct keys and texts, and some nulls. */
    public static List<Row> sequence(int first, int count) {
        return LongStream.range(first, first + count)
                .mapToObj(n -> new Row(n % 7 == 6 ? null : n % 5, n, n % 4 == 3 ? null : "text " + n % 3))
                .toList();
    }

    public static List<Row> allOf(Batch batch) {
        return IntStream.range(0, batch.rowCount())
                .mapToObj(row -> new Row((Long) batch.get(0, row), batch.getLong(1, row), batch.getString(2, row)))
                .toList();
    }

    public static List<List<@Nullable Object>> cells(List<Row> rows) {
        return rows.stream()
                .map(row -> Arrays.<@Nullable Object>asList(row.key, row.value, row.text))
                .toList();
    }
}
