package dev.sluice.batch;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.internal.memory.Pool;
import dev.sluice.type.RowType;
import dev.sluice.type.Type;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class ColumnPartsTest {
    private final Pool pool = Pool.root("test", 1 << 24, Runnable::run);

    @AfterEach
    void nothingIsLeft() {
        assertThat(pool.usedBytes()).isZero();
        pool.close();
    }

    @Test
    void stringsComeEndToEndAndANullTakesNoBytesWhateverItsSlotHolds() {
        boolean[] nulls = {false, true, false};
        try (Column flat =
                        Column.ofBytes(pool, Type.VARCHAR, "abXXc".getBytes(UTF_8), new int[] {0, 2, 4, 5}, nulls, 3);
                Column column = Column.dictionary(pool, flat, new int[] {2, 1, 0, 0}, null, 4)) {
            int[] lengths = new int[4];
            byte[] bytes = new byte[(int) column.readLengths(lengths)];
            column.readBytes(bytes);

            assertThat(lengths).containsExactly(1, 0, 2, 2);
            assertThat(new String(bytes, UTF_8)).isEqualTo("cabab");
            assertThatThrownBy(() -> column.readBytes(new byte[4])).hasMessageStartingWith("INVALID_ARGUMENT");
            assertThatThrownBy(() -> column.readLengths(new int[3])).hasMessageStartingWith("INVALID_ARGUMENT");
        }
    }

    @Test
    void theElementsOfSelectedMapsAndTheirFieldsOutliveTheBatch() {
        RowType type = RowType.of("m", Type.map(Type.VARCHAR, Type.INTEGER));
        List<List<Object>> rows =
                List.of(List.of(Map.of("a", 1)), Collections.singletonList(null), List.of(Map.of("b", 2)));
        Column entries;
        try (Batch all = Batch.ofRows(pool, type, rows);
                Batch some = all.select(new int[] {2, 1, 0, 2})) {
            entries = some.column(0).elements();
        }
        try (entries;
                Column keys = entries.field(0);
                Column values = entries.field(1)) {
            assertThat(valuesOf(keys)).containsExactly("b", "a", "b");
            assertThat(valuesOf(values)).containsExactly(2, 1, 2);
            assertThatThrownBy(() -> entries.field(2)).hasMessageStartingWith("INVALID_ARGUMENT");
        }
    }

    @Test
    void theFieldsOfANullStructAreNull() {
        Type type = Type.struct(RowType.of("x", Type.INTEGER));
        try (Column structs = Column.of(pool, type, Arrays.asList(null, Map.of("x", 7)));
                Column field = structs.field(0)) {
            assertThat(valuesOf(field)).containsExactly(null, 7);
        }
    }

    @Test
    void aColumnOfAnotherTypeIsRefused() {
        try (Column numbers = Column.of(pool, Type.INTEGER, List.of(1))) {
            assertThatThrownBy(() -> numbers.readLengths(new int[1])).hasMessageStartingWith("TYPE_MISMATCH");
            assertThatThrownBy(() -> numbers.readBytes(new byte[4])).hasMessageStartingWith("TYPE_MISMATCH");
            assertThatThrownBy(numbers::elements).hasMessageStartingWith("TYPE_MISMATCH");
            assertThatThrownBy(() -> numbers.field(0)).hasMessageStartingWith("TYPE_MISMATCH");
        }
    }

    private static List<Object> valuesOf(Column column) {
        return IntStream.range(0, column.size()).mapToObj(column::get).toList();
    }
}
