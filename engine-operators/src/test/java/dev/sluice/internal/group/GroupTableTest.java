package dev.sluice.internal.group;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.internal.memory.Pool;
import dev.sluice.internal.vector.Block;
import dev.sluice.internal.vector.DictionaryVector;
import dev.sluice.internal.vector.FixedVector;
import dev.sluice.internal.vector.Rows;
import dev.sluice.internal.vector.Vector;
import dev.sluice.internal.vector.Vectors;
import dev.sluice.type.RowType;
import dev.sluice.type.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class GroupTableTest {
    private static final int[] KEY = {0};

    private final Pool pool = Pool.standalone("groups");
    private final GroupMemory memory = new GroupMemory(pool);

    @AfterEach
    void nothingLeaks() {
        memory.close();
        assertThat(pool.usedBytes()).isZero();
    }

    @Test
    void dictionariesMayRepeatHoldNullsAndDiffer() {
        GroupTable table = new GroupTable(memory, List.of(Type.VARCHAR));
        assertThat(find(table, encoded(Arrays.asList("p", null, "p", "q"), 0, 1, 2, 1, 3, 0, 0, 0)))
                .containsExactly(0, 1, 0, 1, 2, 0, 0, 0);
        assertThat(find(table, encoded(Arrays.asList("q", "r"), 0, 1, 1, 0))).containsExactly(2, 3, 3, 2);
        assertThat(table.directRows()).isEqualTo(12);
    }

    @Test
    void aGroupKeepsItsNumberAsTheRangeOutgrowsTheArray() {
        GroupTable table = new GroupTable(memory, List.of(Type.BIGINT));
        assertThat(find(table, longs(5, 6, 5, 5, 5, 6))).containsExactly(0, 1, 0, 0, 0, 1);
        assertThat(find(table, longs(4, 6, 5, 4, 4, 4, 4, 4))).containsExactly(2, 1, 0, 2, 2, 2, 2, 2);
        assertThat(find(table, longs(1L << 40, 4, 6))).containsExactly(3, 2, 1);
        assertThat(table.directRows()).isEqualTo(14);
    }

    @Test
    void keysWithOneTagStayApart() {
        Map<Integer, Long> byTag = new HashMap<>();
        Long first = null;
        long second = 0;
        while (first == null) {
            second += 1_000_003;
            first = byTag.put(HashIndex.tag(KeyHasher.fold(0, second)), second);
        }
        GroupTable table = new GroupTable(memory, List.of(Type.BIGINT));
        assertThat(find(table, longs(first, second, second, first))).containsExactly(0, 1, 1, 0);
        assertThat(find(table, longs(second, 7, first))).containsExactly(1, 2, 0);
    }

    @Test
    void risingKeysNeedNoIndexUntilOneFalls() {
        GroupTable table = new GroupTable(memory, List.of(Type.BIGINT));
        assertThat(find(table, longs(-9, -9, 0, 70))).containsExactly(0, 0, 1, 2);
        assertThat(find(table, longs(70, 1L << 40))).containsExactly(2, 3);
        assertThat(table.indexBytes()).isZero();
        assertThat(find(table, longs(0, 5, 70, 1L << 40))).containsExactly(1, 4, 2, 3);
        assertThat(table.risingRows()).isEqualTo(6);
    }

    @Test
    void aNullIsNotTheValueWhoseWordItBorrows() {
        GroupTable table = new GroupTable(memory, List.of(Type.BIGINT), path -> false);
        List<Long> keys = Arrays.asList(FixedKeys.NULL_WORD, null, null, FixedKeys.NULL_WORD);
        assertThat(find(table, Vectors.of(pool, Type.BIGINT, keys))).containsExactly(0, 1, 1, 0);
        assertThat(find(table, longs(FixedKeys.NULL_WORD))).containsExactly(0);
    }

    @Test
    void stringsOfEveryLengthAreFoundWhereverTheyLieAndComeBackWhole() {
        GroupTable table = new GroupTable(memory, List.of(Type.VARCHAR), path -> false);
        List<String> keys = new ArrayList<>(Arrays.asList(null, ""));
        for (int length = 0; length < 40; length++) {
            keys.add("é".repeat(length / 2) + "x".repeat(length % 2) + "a");
            keys.add("é".repeat(length / 2) + "x".repeat(length % 2) + "\0");
        }
        assertThat(find(table, Vectors.of(pool, Type.VARCHAR, keys))).containsExactly(Rows.range(0, keys.size()));
        for (int group = 0; group < keys.size(); group++) {
            assertThat(find(table, Vectors.of(pool, Type.VARCHAR, keys.subList(group, group + 1))))
                    .containsExactly(group);
        }
        assertThat(find(table, table.keys(0, 0, keys.size()))).containsExactly(Rows.range(0, keys.size()));
    }

    private Vector longs(long... values) {
        return FixedVector.ofLongs(pool, Type.BIGINT, values, null, values.length);
    }

    private Vector encoded(List<String> entries, long... codes) {
        return new DictionaryVector(
                FixedVector.ofLongs(pool, Type.INTEGER, codes, null, codes.length),
                Vectors.of(pool, Type.VARCHAR, entries));
    }

    private static int[] find(GroupTable table, Vector keys) {
        try (Block block = new Block(RowType.of("key", keys.type()), new Vector[] {keys}, keys.size())) {
            int[] groups = new int[keys.size()];
            table.find(block, KEY, groups);
            return groups;
        }
    }
}
