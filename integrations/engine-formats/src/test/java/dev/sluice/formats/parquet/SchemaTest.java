package dev.sluice.formats.parquet;

import static dev.sluice.error.ErrorCode.MALFORMED_FILE;
import static dev.sluice.error.ErrorCode.UNSUPPORTED_FILE;
import static dev.sluice.formats.parquet.Sample.list;
import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.connector.Table;
import dev.sluice.type.Interval;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import org.apache.parquet.format.IntType;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.NanoSeconds;
import org.apache.parquet.format.NullType;
import org.apache.parquet.format.TimeType;
import org.apache.parquet.format.TimeUnit;
import org.apache.parquet.format.TimestampType;
import org.apache.parquet.format.UUIDType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SchemaTest extends ParquetFixture {
    private static void assertReads(Sample sample, String type, Object... values) {
        Table table = table(sample);
        assertThat(table.rowType().type(0)).hasToString(type);
        assertThat(firstColumn(rows(table))).containsExactly(values);
    }

    private static Sample annotated(String physical, LogicalType logical) {
        return Sample.of("optional " + physical + " x;").leaf(leaf -> leaf.setLogicalType(logical));
    }

    @Test
    void unsignedIntegersTakeTheNextWiderType() {
        assertReads(Sample.of("required int32 x (UINT_8);").values(255), "SMALLINT", (short) 255);
        assertReads(Sample.of("required int32 x (UINT_16);").values(65535), "INTEGER", 65535);
        assertReads(Sample.of("required int32 x (UINT_32);").values(-1), "BIGINT", 4294967295L);
        assertReads(
                annotated("int64", LogicalType.INTEGER(new IntType((byte) 64, false)))
                        .values(-1),
                "DECIMAL(20,0)",
                new BigDecimal("18446744073709551615"));
    }

    @Test
    void aValueOutsideItsAnnotatedTypeIsRefused() {
        assertRefused(
                Sample.of("required binary x (UTF8);").values((Object) new byte[] {-1}),
                MALFORMED_FILE,
                "column \"x\"");
        assertRefused(Sample.of("required int32 x (DECIMAL(2,1));").values(100), MALFORMED_FILE, "column \"x\"");
        assertRefused(Sample.of("required int32 x (TIME_MILLIS);").values(-1), MALFORMED_FILE, "column \"x\"");
        assertRefused(Sample.of("required int32 x (INT_8);").values(300), MALFORMED_FILE, "column \"x\"");
        assertRefused(
                Sample.of("required int64 x (TIMESTAMP_MILLIS);").values(Long.MAX_VALUE),
                MALFORMED_FILE,
                "column \"x\"");
    }

    @Test
    void timesAndTimestampsAreRoundedDownToMicroseconds() {
        TimeUnit nanos = TimeUnit.NANOS(new NanoSeconds());
        assertReads(Sample.of("required int32 x (TIME_MILLIS);").values(1500), "TIME", LocalTime.parse("00:00:01.5"));
        assertReads(
                Sample.of("required int64 x (TIMESTAMP_MILLIS);").values(-1),
                "TIMESTAMP",
                LocalDateTime.parse("1969-12-31T23:59:59.999"));
        assertReads(
                annotated("int64", LogicalType.TIME(new TimeType(true, nanos))).values(1999),
                "TIME",
                LocalTime.ofNanoOfDay(1000));
        assertReads(
                annotated("int64", LogicalType.TIMESTAMP(new TimestampType(false, nanos)))
                        .values(-1),
                "TIMESTAMP",
                LocalDateTime.parse("1969-12-31T23:59:59.999999"));
    }

    @Test
    void decimalsAreReadFromBytesOfAnyLength() {
        byte[] padded = new byte[20];
        Arrays.fill(padded, (byte) -1);
        assertReads(
                Sample.of("required binary x (DECIMAL(4,2));").values(new byte[] {100}, new byte[] {-1, 0}),
                "DECIMAL(4,2)",
                new BigDecimal("1.00"),
                new BigDecimal("-2.56"));
        assertReads(
                Sample.of("required fixed_len_byte_array(20) x (DECIMAL(30,1));")
                        .values((Object) padded),
                "DECIMAL(30,1)",
                new BigDecimal("-0.1"));
    }

    @Test
    void aDecimalOfMoreThan38DigitsIsItsBytes() {
        assertReads(
                Sample.of("required binary x (DECIMAL(50,2));").values((Object) new byte[] {1, 2}), "BINARY", (Object)
                        new byte[] {1, 2});
    }

    @Test
    void anImpossibleDecimalOrLengthIsRefused() {
        assertRefused(
                Sample.of("required int32 x (DECIMAL(4,2));").leaf(leaf -> leaf.setScale(5)),
                MALFORMED_FILE,
                "DECIMAL(4,5)");
        assertRefused(
                Sample.of("required fixed_len_byte_array(2) x;").leaf(leaf -> leaf.setType_length(-2)),
                MALFORMED_FILE,
                "length of -2");
    }

    @Test
    void textIdentifiersAndIntervalsHaveTheirOwnTypes() {
        byte[] interval = ByteBuffer.allocate(12)
                .order(LITTLE_ENDIAN)
                .putInt(1)
                .putInt(2)
                .putInt(3)
                .array();
        assertReads(Sample.of("required binary x (ENUM);").values("red"), "VARCHAR", "red");
        assertReads(Sample.of("required binary x (JSON);").values("{}"), "VARCHAR", "{}");
        assertReads(Sample.of("required binary x (BSON);").values("a"), "BINARY", (Object) new byte[] {'a'});
        assertReads(
                annotated("fixed_len_byte_array(16)", LogicalType.UUID(new UUIDType()))
                        .values("0123456789:;<=>?"),
                "VARCHAR",
                "30313233-3435-3637-3839-3a3b3c3d3e3f");
        assertReads(
                Sample.of("required fixed_len_byte_array(12) x (INTERVAL);")
                        .leaf(leaf -> leaf.setLogicalType(LogicalType.UNKNOWN(new NullType())))
                        .values((Object) interval),
                "INTERVAL",
                new Interval(1, 2, 3000));
    }

    @Test
    void anAnnotationThatSaysNothingOrDoesNotApplyLeavesThePhysicalType() {
        assertReads(annotated("int32", LogicalType.UNKNOWN(new NullType())).values(null, null), "INTEGER", null, null);
        assertReads(annotated("int32", LogicalType.UUID(new UUIDType())).values(5), "INTEGER", 5);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            repeated int32 x;                                                                       | LIST(INTEGER)
            repeated group x { repeated int32 a; }                                                  | LIST(STRUCT(a LIST(INTEGER)))
            optional group x (LIST) { repeated group list { optional int32 element; } }             | LIST(INTEGER)
            optional group x (LIST) { repeated group bag { required int32 item; } }                 | LIST(INTEGER)
            optional group x (LIST) { repeated int32 element; }                                     | LIST(INTEGER)
            optional group x (LIST) { repeated group e { required int32 a; required int32 b; } }    | LIST(STRUCT(a INTEGER, b INTEGER))
            optional group x (LIST) { repeated group array { required int32 a; } }                  | LIST(STRUCT(a INTEGER))
            optional group x (LIST) { repeated group x_tuple { required int32 a; } }                | LIST(STRUCT(a INTEGER))
            optional group x (LIST) { repeated group e { repeated int32 a; } }                      | LIST(STRUCT(a LIST(INTEGER)))
            optional group x (LIST) { repeated group array (LIST) { repeated int32 array; } }       | LIST(LIST(INTEGER))
            optional group x (LIST) { optional int32 a; }                                           | STRUCT(a INTEGER)
            optional group x (MAP) { repeated group m { required int32 k; required float v; } }     | MAP(INTEGER, REAL)
            optional group x (MAP_KEY_VALUE) { repeated group m { optional int32 k; optional float v; } } | MAP(INTEGER, REAL)
            optional group x (MAP) { repeated group m (MAP_KEY_VALUE) { required int64 k; } }       | MAP(BIGINT, INTEGER)
            optional group x { optional group nothing { } optional int32 a; }                       | STRUCT(a INTEGER)
            """)
    void listsAndMapsAreKnownInEveryFormThatWritersHaveUsed(String stored, String type) {
        assertThat(table(Sample.of(stored)).rowType().type("x")).hasToString(type);
    }

    @Test
    void nullEmptyAndAbsentStayApartAtEveryLevel() {
        assertReads(
                Sample.of("repeated int32 x;").values(list(1, 2), list(), list(3)),
                "LIST(INTEGER)",
                list(1, 2),
                list(),
                list(3));
        assertReads(
                Sample.of("optional group x (LIST) { repeated int32 e; }").values(null, list(list()), list(list(1, 2))),
                "LIST(INTEGER)",
                null,
                list(),
                list(1, 2));
        assertReads(
                Sample.of("optional group x (LIST) { repeated group list { optional int32 e; } }")
                        .values(null, list(list()), list(list(list(), list(4)))),
                "LIST(INTEGER)",
                null,
                list(),
                list(null, 4));
        assertReads(
                Sample.of("required group x { repeated group a { repeated int32 b; } }")
                        .values(list(list(list(list()), list(list(1)))), list(list())),
                "STRUCT(a LIST(STRUCT(b LIST(INTEGER))))",
                Map.of("a", list(Map.of("b", list()), Map.of("b", list(1)))),
                Map.of("a", list()));
    }

    @Test
    void aNullKeyOfAMapIsRefused() {
        Sample sample =
                Sample.of("required group x (MAP) { repeated group m { optional int32 k; optional int32 v; } }");
        assertRefused(sample.values(list(list(list(null, 1))), list(list(list(1, 1)))), MALFORMED_FILE, "row group 0");
    }

    @Test
    void repeatsOfANameAreNumbered() {
        Table table = table(Sample.of("required int32 a; required int32 a_1; required int32 b;")
                .rows(List.of(list(1, 2, 3)))
                .leaf(leaf -> leaf.setName("a")));
        assertThat(table.rowType().names()).containsExactly("a", "a_1", "a_2");
        assertThat(rows(table)).containsExactly(list(1, 2, 3));
    }

    @Test
    void aSchemaOfTooManyElementsIsRefused() {
        Sample sample = Sample.of("required int32 x;")
                .footer(footer -> footer.schema.addAll(Collections.nCopies(200_000, footer.schema.get(1))));
        assertRefused(sample, UNSUPPORTED_FILE, "limit is 200000");
    }

    @Test
    void schemasNest50Deep() {
        IntFunction<Sample> nested =
                groups -> Sample.of("repeated group x {".repeat(groups) + "repeated int32 x;" + "}".repeat(groups))
                        .values(list(), list());
        assertThat(values(nested.apply(49))).containsExactly(list(), list());
        assertRefused(nested.apply(50), UNSUPPORTED_FILE, "limit of 50");
    }

    @Test
    void aSchemaWhoseCountsOfChildrenAreWrongIsRefused() {
        for (int children : new int[] {-1, 0, Integer.MAX_VALUE}) {
            assertRefused(
                    Sample.of("required int32 x;")
                            .footer(footer -> footer.schema.get(0).setNum_children(children)),
                    MALFORMED_FILE,
                    "schema");
        }
    }
}
