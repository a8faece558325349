package dev.sluice.internal.sort;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.dsl.PlanBuilder;
import dev.sluice.expression.SortKey;
import dev.sluice.internal.testing.RowComparison;
import dev.sluice.type.RowType;
import dev.sluice.type.Type;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;

/** Seeded rows of an id and some keys, and a check of a sorted result that lets ties come in any order. */
final class RandomSort {
    private final List<SortKey> keys = new ArrayList<>();
    private final List<List<Object>> rows = new ArrayList<>();
    private final List<List<Object>> sorted;
    private final RowType type;

    /** The two lowest bits of {@code variant} choose the first key's direction and nulls, the next two the second's. */
    RandomSort(int variant, int rowCount, Domain... domains) {
        RowType columns = RowType.of("id", Type.INTEGER);
        for (int key = 0; key < domains.length; key++) {
            String name = "key" + key;
            int choice = variant >> (2 * key);
            SortKey directed = (choice & 1) == 0 ? SortKey.ascending(name) : SortKey.descending(name);
            keys.add((choice & 2) == 0 ? directed.nullsLast() : directed.nullsFirst());
            columns = columns.and(name, domains[key].type);
        }
        Random random = new Random(variant);
        for (int id = 0; id < rowCount; id++) {
            List<Object> row = new ArrayList<>(List.of(id));
            for (Domain domain : domains) {
                row.add(domain.next(random));
            }
            rows.add(row);
        }
        this.type = columns;
        this.sorted = rows.stream().sorted(this::compare).toList();
    }

    /** The rows, spread over all drivers. */
    PlanBuilder input() {
        return PlanBuilder.values(type, rows).repartition("id");
    }

    SortKey[] keys() {
        return keys.toArray(SortKey[]::new);
    }

    /** Asserts that {@code actual} is {@code count} different input rows, whole, with the keys of the first ones. */
    void assertFirst(int count, List<List<Object>> actual) {
        assertThat(actual.size()).isEqualTo(count);
        for (int i = 0; i < count; i++) {
            if (compare(actual.get(i), sorted.get(i)) != 0) {
                throw new AssertionError(keys + ": row " + i + " is " + actual.get(i) + ", not " + sorted.get(i));
            }
        }
        List<Integer> ids = actual.stream().map(row -> (Integer) row.get(0)).toList();
        assertThat(ids.stream().distinct().count()).isEqualTo(count);
        assertThat(RowComparison.difference(ids.stream().map(rows::get).toList(), actual, true))
                .isEmpty();
    }

    private int compare(List<Object> left, List<Object> right) {
        int order = 0;
        for (int i = 0; order == 0 && i < keys.size(); i++) {
            Comparator<Object> ascending = Domain::compare;
            Comparator<Object> values = keys.get(i).isDescending() ? ascending.reversed() : ascending;
            order = (keys.get(i).isNullsFirst() ? Comparator.nullsFirst(values) : Comparator.nullsLast(values))
                    .compare(left.get(i + 1), right.get(i + 1));
        }
        return order;
    }
}
