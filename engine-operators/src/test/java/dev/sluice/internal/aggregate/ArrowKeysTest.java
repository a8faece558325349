package dev.sluice.internal.aggregate;

import static dev.sluice.dsl.Expressions.count;
import static dev.sluice.testing.PlanAssert.assertPlan;
import static dev.sluice.testing.PlanAssert.row;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.dsl.PlanBuilder;
import dev.sluice.table.MemoryTable;
import dev.sluice.type.RowType;
import dev.sluice.type.Type;
import java.util.List;
import java.util.Map;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.IntVector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.dictionary.Dictionary;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.DictionaryEncoding;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.junit.jupiter.api.Test;

/** Keys in the spellings that Arrow allows and that are easily misread. */
class ArrowKeysTest {
    private static final List<String> BY_X = List.of("x");
    private static final RowType TYPE = RowType.of("x", Type.VARCHAR);

    private static VarCharVector strings(BufferAllocator allocator, String... values) {
        VarCharVector vector = new VarCharVector("x", allocator);
        vector.allocateNew();
        for (int i = 0; i < values.length; i++) {
            if (values[i] != null) {
                vector.setSafe(i, values[i].getBytes(UTF_8));
            }
        }
        vector.setValueCount(values.length);
        return vector;
    }

    /** Appends the codes 0, 1, 2, null and 3 into a dictionary. */
    private static void appendEncoded(MemoryTable.Builder table, BufferAllocator allocator, String... entries) {
        ArrowType.Int codeType = new ArrowType.Int(Integer.SIZE, true);
        DictionaryEncoding encoding = new DictionaryEncoding(1, false, codeType);
        try (VarCharVector dictionary = strings(allocator, entries);
                IntVector codes = new IntVector("x", new FieldType(true, codeType, encoding), allocator)) {
            codes.allocateNew(5);
            Map.of(0, 0, 1, 1, 2, 2, 4, 3).forEach((index, code) -> codes.set(index, code));
            codes.setValueCount(5);
            table.append(
                    VectorSchemaRoot.of(codes),
                    new DictionaryProvider.MapDictionaryProvider(new Dictionary(dictionary, encoding)));
        }
    }

    @Test
    void dictionariesGroupByValueWhateverTheirEntries() {
        try (BufferAllocator allocator = new RootAllocator();
                MemoryTable.Builder builder = MemoryTable.builder(TYPE)) {
            appendEncoded(builder, allocator, "p", null, "p", "q");
            appendEncoded(builder, allocator, "q", "r", "q", "q");
            try (MemoryTable table = builder.build()) {
                assertPlan(PlanBuilder.scan(table).aggregate(BY_X, count()))
                        .returns(row("p", 2), row("q", 4), row("r", 1), row(null, 3));
            }
        }
    }

    @Test
    void stringsGroupWhenTheirValidityIsSlicedAndTheirFirstOffsetIsNotZero() {
        try (BufferAllocator allocator = new RootAllocator();
                VectorSchemaRoot whole =
                        VectorSchemaRoot.of(strings(allocator, "z", null, "z", "--a", null, "a", "b"));
                VectorSchemaRoot slice = whole.slice(3, 4)) {
            slice.getVector(0).getOffsetBuffer().setInt(0, 2);
            try (MemoryTable table = MemoryTable.of(slice)) {
                assertPlan(PlanBuilder.scan(table).aggregate(BY_X, count()))
                        .returns(row("a", 2), row("b", 1), row(null, 1));
            }
        }
    }
}
