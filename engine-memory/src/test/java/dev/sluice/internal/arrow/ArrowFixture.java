package dev.sluice.internal.arrow;

import static dev.sluice.error.ErrorCode.MALFORMED_VECTOR;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.internal.vector.Block;
import dev.sluice.internal.vector.Vector;
import dev.sluice.testing.PoolFixture;
import java.util.List;
import java.util.stream.Stream;
import org.apache.arrow.vector.BaseFixedWidthVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.IntVector;
import org.apache.arrow.vector.VariableWidthFieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.dictionary.Dictionary;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.DictionaryEncoding;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;

/** Makes Arrow vectors named {@code c}, and imports them. */
abstract class ArrowFixture extends PoolFixture {
    static final ArrowType INT32 = new ArrowType.Int(32, true);
    static final DictionaryEncoding ENCODING = new DictionaryEncoding(7, false, null);

    final DictionaryProvider.MapDictionaryProvider dictionaries = new DictionaryProvider.MapDictionaryProvider();

    FieldVector vector(ArrowType type, Field... children) {
        return keep(new Field("c", FieldType.nullable(type), List.of(children)).createVector(allocator));
    }

    /** One value, given as the words of its slot, between two nulls whose slots hold rubbish. */
    FieldVector slot(ArrowType type, long... words) {
        BaseFixedWidthVector vector = (BaseFixedWidthVector) vector(type);
        int width = vector.getTypeWidth();
        vector.allocateNew(3);
        for (int at = 0; at < 3 * width; at++) {
            int inside = at - width;
            boolean rubbish = inside < 0 || inside >= width;
            vector.getDataBuffer().setByte(at, rubbish ? 0x7F : (int) (words[inside / 8] >> (8 * (inside % 8))));
        }
        vector.setIndexDefined(1);
        vector.setValueCount(3);
        return vector;
    }

    FieldVector strings(ArrowType type, String... values) {
        VariableWidthFieldVector vector = (VariableWidthFieldVector) vector(type);
        vector.allocateNew();
        for (int row = 0; row < values.length; row++) {
            if (values[row] != null) {
                vector.setSafe(row, values[row].getBytes(UTF_8));
            }
        }
        vector.setValueCount(values.length);
        return vector;
    }

    FieldVector strings(String... values) {
        return strings(ArrowType.Utf8.INSTANCE, values);
    }

    IntVector encoded(FieldVector entries, Integer... indices) {
        dictionaries.put(new Dictionary(entries, ENCODING));
        return fill(keep(new IntVector("c", new FieldType(true, INT32, ENCODING), allocator)), indices);
    }

    static IntVector fill(FieldVector target, Integer... values) {
        IntVector vector = (IntVector) target;
        for (int row = 0; row < values.length; row++) {
            if (values[row] != null) {
                vector.setSafe(row, values[row]);
            }
        }
        vector.setValueCount(values.length);
        return vector;
    }

    static FieldVector child(FieldVector parent, int index) {
        return parent.getChildrenFromFields().get(index);
    }

    Vector imported(FieldVector vector) {
        return keep(ArrowImport.block(pool, VectorSchemaRoot.of(vector), dictionaries))
                .column(0);
    }

    List<Block> runs(FieldVector vector, int maxRows) {
        List<Block> blocks = ArrowImport.blocks(pool, VectorSchemaRoot.of(vector), dictionaries, maxRows);
        blocks.forEach(this::keep);
        return blocks;
    }

    /** The vector has these values, both whole and in runs that start anywhere. */
    void assertImports(FieldVector vector, Object... expected) {
        for (int maxRows : new int[] {1, 3, 61, 1000}) {
            assertThat(runs(vector, maxRows).stream().flatMap(block -> values(block.column(0)).stream()))
                    .containsExactlyElementsOf(
                            Stream.of(expected).map(PoolFixture::comparable).toList());
        }
    }

    void assertMalformed(FieldVector vector, String fault) {
        assertFails(() -> imported(vector), MALFORMED_VECTOR, "column \"c\"", fault);
    }
}
