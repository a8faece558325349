package dev.sluice.internal.arrow;

import static dev.sluice.error.ErrorCode.LIMIT_EXCEEDED;
import static dev.sluice.error.ErrorCode.UNSUPPORTED_TYPE;
import static dev.sluice.type.Type.INTEGER;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Arrays.asList;
import static org.apache.arrow.vector.types.TimeUnit.MICROSECOND;
import static org.apache.arrow.vector.types.TimeUnit.MILLISECOND;
import static org.apache.arrow.vector.types.TimeUnit.NANOSECOND;
import static org.apache.arrow.vector.types.TimeUnit.SECOND;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.internal.vector.FixedVector;
import dev.sluice.internal.vector.RowVector;
import dev.sluice.type.Interval;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.IntVector;
import org.apache.arrow.vector.complex.FixedSizeListVector;
import org.apache.arrow.vector.complex.LargeListVector;
import org.apache.arrow.vector.complex.LargeListViewVector;
import org.apache.arrow.vector.complex.ListViewVector;
import org.apache.arrow.vector.complex.StructVector;
import org.apache.arrow.vector.dictionary.Dictionary;
import org.apache.arrow.vector.types.DateUnit;
import org.apache.arrow.vector.types.FloatingPointPrecision;
import org.apache.arrow.vector.types.IntervalUnit;
import org.apache.arrow.vector.types.UnionMode;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.apache.arrow.vector.types.pojo.Schema;
import org.junit.jupiter.api.Test;

class ArrowSpellingsTest extends ArrowFixture {
    private static final Field ITEM = Field.nullable("item", INT32);

    private void assertSlot(ArrowType type, Object expected, long... words) {
        assertImports(slot(type, words), null, expected, null);
    }

    @Test
    void unsignedIntegersAndHalfFloatsWiden() {
        assertSlot(new ArrowType.Int(8, false), (short) 255, -1);
        assertSlot(new ArrowType.Int(16, false), 65_535, -1);
        assertSlot(new ArrowType.Int(32, false), 4_294_967_295L, -1);
        assertSlot(new ArrowType.Int(64, false), new BigDecimal("18446744073709551615"), -1);
        assertSlot(new ArrowType.FloatingPoint(FloatingPointPrecision.HALF), -1.5f, 0xBE00);
    }

    @Test
    void decimalsOfEitherWidthAreTakenAndShortOnesNarrowed() {
        assertSlot(new ArrowType.Decimal(5, 2, 256), new BigDecimal("-0.07"), -7, -1, -1, -1);
        assertSlot(new ArrowType.Decimal(38, 0, 256), new BigDecimal("18446744073709551616"), 0, 1, 0, 0);
        assertThat(((FixedVector) imported(slot(new ArrowType.Decimal(18, 0, 128), 1, 0))).width())
                .isEqualTo(8);
    }

    @Test
    void everyUnitOfTimeBecomesMicrosecondsRoundedDown() {
        assertSlot(new ArrowType.Date(DateUnit.MILLISECOND), LocalDate.of(1969, 12, 31), -1);
        assertSlot(new ArrowType.Time(SECOND, 32), LocalTime.of(0, 1, 1), 61);
        assertSlot(new ArrowType.Time(MILLISECOND, 32), LocalTime.of(0, 0, 2), 2000);
        assertSlot(new ArrowType.Time(NANOSECOND, 64), LocalTime.ofNanoOfDay(1000), 1999);
        assertSlot(new ArrowType.Timestamp(SECOND, null), LocalDateTime.of(1970, 1, 1, 0, 1), 60);
        assertSlot(new ArrowType.Timestamp(MILLISECOND, "Asia/Tokyo"), Instant.ofEpochMilli(5), 5);
        assertSlot(new ArrowType.Timestamp(NANOSECOND, "UTC"), Instant.EPOCH.minusNanos(1000), -1);
        assertSlot(new ArrowType.Duration(SECOND), new Interval(0, 0, -2_000_000), -2);
        assertSlot(new ArrowType.Duration(MICROSECOND), new Interval(0, 0, 9), 9);
        assertSlot(new ArrowType.Interval(IntervalUnit.YEAR_MONTH), new Interval(-14, 0, 0), -14);
        assertSlot(new ArrowType.Interval(IntervalUnit.DAY_TIME), new Interval(0, -1, 3000), 0x3_FFFF_FFFFL);
        assertSlot(new ArrowType.Interval(IntervalUnit.MONTH_DAY_NANO), new Interval(1, 2, 3), 0x2_0000_0001L, 3000);
    }

    @Test
    void largeViewAndFixedSizeStringsAreStrings() {
        String[] texts = {"twelve bytes", null, "", "thirteen byte", "née"};
        Object[] bytes = Stream.of(texts)
                .map(text -> text == null ? null : text.getBytes(UTF_8))
                .toArray();
        assertImports(strings(ArrowType.LargeUtf8.INSTANCE, texts), (Object[]) texts);
        assertImports(strings(ArrowType.Utf8View.INSTANCE, texts), (Object[]) texts);
        assertImports(strings(ArrowType.LargeBinary.INSTANCE, texts), bytes);
        assertImports(strings(ArrowType.BinaryView.INSTANCE, texts), bytes);
        assertSlot(new ArrowType.FixedSizeBinary(3), new byte[] {1, 2, 3}, 0x030201);
    }

    @Test
    void stringsMayStartAtAnyOffset() {
        FieldVector vector = strings("skipped", "b");
        vector.getOffsetBuffer().setInt(0, 4);
        assertImports(vector, "ped", "b");
    }

    @Test
    void validityIsReadFromAnyBit() {
        Integer[] numbers =
                IntStream.range(0, 200).mapToObj(n -> n % 7 == 3 ? null : n).toArray(Integer[]::new);
        assertImports(fill(vector(INT32), numbers), (Object[]) numbers);
    }

    @Test
    void largeAndFixedSizeListsAreLists() {
        LargeListVector large = (LargeListVector) vector(ArrowType.LargeList.INSTANCE, ITEM);
        large.startNewValue(0);
        large.endValue(0, 2);
        large.startNewValue(2);
        large.endValue(2, 1);
        fill(child(large, 0), 1, null, 3);
        large.setValueCount(3);
        assertImports(large, asList(1, null), null, List.of(3));

        FixedSizeListVector pairs = (FixedSizeListVector) vector(new ArrowType.FixedSizeList(2), ITEM);
        pairs.setNotNull(1);
        fill(child(pairs, 0), 0, 0, 3, 4);
        pairs.setValueCount(2);
        assertImports(pairs, null, List.of(3, 4));
    }

    @Test
    void listViewsMayOverlapButNotStray() {
        ListViewVector views = (ListViewVector) vector(ArrowType.ListView.INSTANCE, ITEM);
        views.allocateNew();
        views.setValueCount(3);
        fill(child(views, 0), 1, 2, 3);
        for (int row = 0; row < 2; row++) {
            views.setValidity(row, 1);
            views.getOffsetBuffer().setInt(4L * row, 1 - row);
            views.getSizeBuffer().setInt(4L * row, 2);
        }
        assertImports(views, List.of(2, 3), List.of(1, 2), null);

        views.getSizeBuffer().setInt(0, 3);
        assertMalformed(views, "points outside");
    }

    @Test
    void largeListViewsAreLists() {
        LargeListViewVector views = (LargeListViewVector) vector(ArrowType.LargeListView.INSTANCE, ITEM);
        views.allocateNew();
        fill(child(views, 0), 1, 2, 3);
        views.setValidity(1, 1);
        views.getOffsetBuffer().setLong(8, 1);
        views.getSizeBuffer().setLong(8, 2);
        views.setValueCount(2);
        assertImports(views, null, List.of(2, 3));
    }

    @Test
    void theFieldsOfANullStructAreNull() {
        StructVector structs = (StructVector)
                vector(ArrowType.Struct.INSTANCE, ITEM, new Field("s", new FieldType(true, INT32, ENCODING), null));
        dictionaries.put(new Dictionary(strings("p"), ENCODING));
        fill(child(structs, 0), 1, 2);
        fill(child(structs, 1), 99, 0);
        structs.setIndexDefined(1);
        structs.setValueCount(2);

        assertImports(structs, null, Map.of("item", 2, "s", "p"));
        assertThat(((RowVector) imported(structs)).fields()).allMatch(field -> field.isNull(0));
    }

    @Test
    void runsBecomeADictionary() {
        FieldVector runs = vector(
                ArrowType.RunEndEncoded.INSTANCE,
                Field.notNullable("run_ends", INT32),
                Field.nullable("values", INT32));
        IntVector ends = fill(child(runs, 0), 2, 3, 5);
        fill(child(runs, 1), 7, null, 9);
        runs.setValueCount(5);
        assertImports(runs, 7, 7, null, 9, 9);

        ends.set(2, 4);
        assertMalformed(runs, "run ends");
    }

    @Test
    void theNullTypeIsAnIntegerThatIsAlwaysNull() {
        FieldVector nothing = vector(ArrowType.Null.INSTANCE);
        nothing.setValueCount(2);
        assertImports(nothing, null, null);
        assertThat(imported(nothing).type()).isEqualTo(INTEGER);
    }

    @Test
    void otherTypesAreRefusedByColumnName() {
        for (ArrowType type : List.of(
                new ArrowType.Union(UnionMode.Dense, new int[0]),
                new ArrowType.Decimal(39, 0, 256),
                new ArrowType.Decimal(5, -1, 128))) {
            Schema schema = new Schema(List.of(Field.nullable("odd", type)));
            assertFails(() -> ArrowImport.rowType(schema, null), UNSUPPORTED_TYPE, "\"odd\"", type.toString());
        }
    }

    @Test
    void nestingIsBounded() {
        Field field = ITEM;
        for (int depth = 0; depth < 10_000; depth++) {
            field = new Field("deep", FieldType.nullable(ArrowType.List.INSTANCE), List.of(field));
        }
        Schema schema = new Schema(List.of(field));
        assertFails(() -> ArrowImport.rowType(schema, null), LIMIT_EXCEEDED, "\"deep\"");
    }
}
