package dev.sluice.internal.window;

import static dev.sluice.testing.PlanAssert.row;

import dev.sluice.expression.SortKey;
import dev.sluice.expression.WindowFrame;
import dev.sluice.expression.WindowFrame.Bound;
import dev.sluice.type.RowType;
import dev.sluice.type.Type;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** One partition in order, and what each function gives for its rows, straight from the definitions. */
record NaiveWindow(List<List<Object>> rows, SortKey key) {
    static final RowType TYPE = RowType.of("id", Type.INTEGER, "part", Type.INTEGER, "key", Type.BIGINT)
            .and("value", Type.BIGINT);

    /** The partitions of some rows, each by the key and then by id. */
    static List<NaiveWindow> of(List<List<Object>> rows, SortKey key, boolean partitioned) {
        return rows.stream()
                .collect(Collectors.groupingBy(row -> partitioned ? String.valueOf(row.get(1)) : ""))
                .values()
                .stream()
                .map(part -> part.stream()
                        .sorted(Comparator.comparing(row -> place(row, key)))
                        .toList())
                .map(part -> new NaiveWindow(part, key))
                .toList();
    }

    /** One large partition and many small ones, with tied, null and extreme keys. */
    static List<List<Object>> randomRows(Random random, int count) {
        List<Long> rare = Arrays.asList(null, null, Long.MIN_VALUE, Long.MAX_VALUE, Long.MAX_VALUE - 2);
        List<List<Object>> rows = new ArrayList<>();
        for (int id = 0; id < count; id++) {
            Integer part = random.nextBoolean() ? null : random.nextInt(12);
            Long key = random.nextInt(6) == 0 ? rare.get(random.nextInt(5)) : Long.valueOf(random.nextInt(-20, 20));
            Long value = random.nextInt(6) == 0 ? null : random.nextLong(-50, 50);
            rows.add(row(id, part, key, value));
        }
        return rows;
    }

    /** The values in a row's frame. */
    List<Long> frame(int row, WindowFrame frame) {
        return IntStream.range(0, rows.size())
                .filter(other ->
                        side(row, other, frame, frame.start()) >= 0 && side(row, other, frame, frame.end()) <= 0)
                .mapToObj(this::value)
                .toList();
    }

    Long value(int row) {
        return (Long) rows.get(row).get(3);
    }

    /** The places along the order of the rows before this one's peers. */
    List<BigInteger> before(int row) {
        return rows.stream()
                .map(other -> place(other, key))
                .filter(place -> place.compareTo(place(rows.get(row), key)) < 0)
                .toList();
    }

    private int side(int row, int other, WindowFrame frame, Bound bound) {
        BigInteger here = frame.countsRows() ? BigInteger.valueOf(row) : place(rows.get(row), key);
        BigInteger there = frame.countsRows() ? BigInteger.valueOf(other) : place(rows.get(other), key);
        BigInteger offset =
                bound.offset() == null || (!frame.countsRows() && rows.get(row).get(2) == null)
                        ? BigInteger.ZERO
                        : new BigInteger(bound.offset().toString());
        return switch (bound.kind()) {
            case UNBOUNDED_PRECEDING -> 1;
            case PRECEDING -> there.compareTo(here.subtract(offset));
            case CURRENT_ROW, FOLLOWING -> there.compareTo(here.add(offset));
            case UNBOUNDED_FOLLOWING -> -1;
        };
    }

    private static BigInteger place(List<Object> row, SortKey key) {
        if (row.get(2) == null) {
            return BigInteger.valueOf(key.isNullsFirst() ? -1 : 1).shiftLeft(100);
        }
        BigInteger value = BigInteger.valueOf((Long) row.get(2));
        return key.isDescending() ? value.negate() : value;
    }
}
