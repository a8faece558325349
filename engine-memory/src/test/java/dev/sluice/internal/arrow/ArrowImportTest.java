package dev.sluice.internal.arrow;

import static dev.sluice.error.ErrorCode.INVALID_ARGUMENT;
import static dev.sluice.error.ErrorCode.MALFORMED_VECTOR;
import static dev.sluice.error.ErrorCode.MEMORY_LIMIT;
import static dev.sluice.type.Type.INTEGER;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.internal.vector.Block;
import dev.sluice.internal.vector.FixedVector;
import dev.sluice.internal.vector.Vector;
import dev.sluice.type.RowType;
import dev.sluice.type.Type;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.IntVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.types.DateUnit;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ArrowImportTest extends ArrowFixture {
    @Test
    void runsShareTheValuesWhichAreChargedOnce() {
        IntVector numbers = fill(vector(INT32), 1, 2, 3, 4, 5);
        List<Block> runs = runs(numbers, 2);

        assertThat(runs).extracting(Block::rowCount).containsExactly(2, 2, 1);
        assertThat(((FixedVector) runs.get(1).column(0)).address()).isEqualTo(numbers.getDataBufferAddress() + 8);
        assertThat(pool.usedBytes()).isEqualTo(numbers.getDataBuffer().capacity());
    }

    @Test
    void stringBytesAreSharedButOffsetsAndValidityAreNot() {
        FieldVector source = strings("ab", null, "c");
        Vector vector = imported(source);
        source.getOffsetBuffer().setInt(4, Integer.MAX_VALUE);
        source.getValidityBuffer().setByte(0, 0xFF);
        source.getDataBuffer().setByte(0, 'x');

        assertThat(values(vector)).containsExactly("xb", null, "c");
    }

    @Test
    void theOwnerMayCloseOrRefillAVector() {
        IntVector source = fill(vector(INT32), 1, 2);
        Vector first = imported(source);
        source.allocateNew();
        Vector second = imported(fill(source, 3, null));
        source.close();

        assertThat(values(first)).containsExactly(1, 2);
        assertThat(values(second)).containsExactly(3, null);
    }

    @Test
    void aResetVectorLosesItsValuesAndNothingMore() {
        FieldVector source = strings("ab", null);
        Vector vector = imported(source);
        source.reset();

        assertThat(values(vector)).containsExactly("\0\0", null);
    }

    @Test
    void aDictionaryIsCopiedOnceAndMayHoldNullsAndRepeats() {
        FieldVector entries = strings("p", null, "p", "q");
        IntVector indices = encoded(entries, 0, 1, 2, null, 3);
        assertImports(indices, "p", null, "p", null, "q");

        List<Block> runs = runs(indices, 3);
        entries.getDataBuffer().setByte(0, 'z');
        indices.set(0, 1_000_000);

        assertThat(runs.get(0).column(0).base()).isSameAs(runs.get(1).column(0).base());
        assertThat(values(runs.get(0).column(0))).containsExactly("p", null, "p");
    }

    @ParameterizedTest
    @ValueSource(ints = {127, 128, 32_767, 32_768})
    void codesAreWideEnoughForTheNullEntry(int size) {
        FieldVector entries =
                fill(vector(INT32), IntStream.range(0, size).boxed().toArray(Integer[]::new));
        assertThat(values(imported(encoded(entries, size - 1, null)))).containsExactly(size - 1, null);
    }

    @Test
    void aMissingDictionaryIsNamed() {
        VectorSchemaRoot root = VectorSchemaRoot.of(encoded(strings("p"), 0));
        assertFails(() -> ArrowImport.block(pool, root, null), INVALID_ARGUMENT, "dictionary 7", "\"c\"");
    }

    @Test
    void indicesMustBeInRange() {
        assertMalformed(encoded(strings("p"), 0, 1), "value 1 is index 1 into a dictionary of 1");
        assertMalformed(encoded(strings("p"), -1), "index -1");
    }

    @ParameterizedTest
    @ValueSource(ints = {-1, 5, Integer.MAX_VALUE})
    void offsetsMustRise(int offset) {
        for (int at = 0; at < 2; at++) {
            FieldVector vector = strings("ab", "cd");
            vector.getOffsetBuffer().setInt(4L * at, offset);
            assertMalformed(vector, "offsets");
        }
    }

    @Test
    void offsetsAndViewsMustStayInsideTheData() {
        FieldVector strings = strings("ab");
        strings.getOffsetBuffer().setInt(4, 1 << 30);
        assertMalformed(strings, "offsets run from 0 to 1073741824");

        for (int word : new int[] {0, 2, 3}) {
            FieldVector views = strings(ArrowType.Utf8View.INSTANCE, "more than twelve bytes");
            views.getDataBuffer().setInt(4L * word, 1 << 30);
            assertMalformed(views, "points outside");
        }
    }

    @Test
    void listsMustStayInsideTheirElementsAndMapKeysMustNotBeNull() {
        Block maps =
                keep(Block.ofRows(pool, RowType.of("c", Type.map(INTEGER, INTEGER)), List.of(List.of(Map.of(1, 2)))));
        FieldVector vector = keep(ArrowExport.root(maps, allocator)).getVector(0);
        child(child(vector, 0), 0).setNull(0);
        assertMalformed(vector, "null key");

        vector.getOffsetBuffer().setInt(4, 2);
        assertMalformed(vector, "offsets run from 0 to 2");
    }

    @Test
    void textMustBeUtf8ValueByValue() {
        FieldVector split = strings("é", "x");
        split.getOffsetBuffer().setInt(4, 1);
        assertMalformed(split, "value 0 is not valid UTF-8");
    }

    @Test
    void valuesMustFitTheirType() {
        assertMalformed(slot(new ArrowType.Decimal(2, 0, 128), 100, 0), "value 1 has more digits");
        assertMalformed(slot(new ArrowType.Decimal(2, 0, 128), -100, -1), "more digits");
        assertMalformed(slot(new ArrowType.Decimal(38, 0, 128), 0, Long.MIN_VALUE), "more digits");
        assertMalformed(slot(new ArrowType.Decimal(38, 0, 256), 1, 0, 0, 1), "more digits");
        assertMalformed(slot(new ArrowType.Time(TimeUnit.SECOND, 32), 86_400), "not a time of day");
        assertMalformed(slot(new ArrowType.Time(TimeUnit.MICROSECOND, 64), -1), "not a time of day");
        assertMalformed(slot(new ArrowType.Timestamp(TimeUnit.SECOND, null), Long.MAX_VALUE), "outside the range");
        assertMalformed(slot(new ArrowType.Date(DateUnit.MILLISECOND), Long.MAX_VALUE), "outside the range");
    }

    @Test
    void buffersMustHoldEveryRow() {
        IntVector numbers = fill(vector(INT32), 1, 2, 3);
        numbers.getDataBuffer().capacity(8);
        assertMalformed(numbers, "data buffer has 8 bytes where 12 are needed");

        FieldVector strings = strings("a", "b");
        strings.getOffsetBuffer().capacity(8);
        assertMalformed(strings, "offset buffer");
        strings.getValidityBuffer().capacity(0);
        assertMalformed(strings, "validity buffer");
    }

    @Test
    void aVectorMustBeOfTheClassThatItsFieldSays() {
        assertMalformed(
                fill(keep(new IntVector(Field.nullable("c", ArrowType.Utf8.INSTANCE), allocator)), 1), "claims");
    }

    @Test
    void aClosedOrShortVectorIsRefused() {
        IntVector numbers = fill(vector(INT32), 1, 2);
        VectorSchemaRoot root = VectorSchemaRoot.of(numbers);
        numbers.setValueCount(1);
        assertFails(() -> ArrowImport.blocks(pool, root, null, 1), MALFORMED_VECTOR, "1 values where 2", "\"c\"");
        root.close();
        assertFails(() -> ArrowImport.blocks(pool, root, null, 1), MALFORMED_VECTOR, "closed or cleared");
    }

    @Test
    void sharedValuesCountAgainstTheLimit() {
        VectorSchemaRoot root = VectorSchemaRoot.of(fill(vector(INT32), 1));
        assertFails(() -> ArrowImport.block(pool.child("small", 1000), root, null), MEMORY_LIMIT, "small");
    }

    @Test
    void aFailedAllocationLeaksNoDictionary() throws Exception {
        VectorSchemaRoot root = VectorSchemaRoot.of(encoded(strings("p", null), 0, null, 1));
        failEachAllocation(failing -> {
            List<Block> blocks = ArrowImport.blocks(failing, root, dictionaries, 2);
            return () -> blocks.forEach(Block::close);
        });
    }
}
