package dev.sluice.internal.arrow;

import static dev.sluice.error.ErrorCode.MALFORMED_VECTOR;

import dev.sluice.error.SluiceException;
import dev.sluice.internal.memory.Pool;
import dev.sluice.internal.vector.Block;
import dev.sluice.type.RowType;
import java.util.ArrayList;
import java.util.List;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/**
 * Turns Arrow roots into blocks. Values and string bytes are shared where the layouts agree. Whatever steers an address
 * is copied and checked, so nothing that the root's owner does afterwards can make the engine stray.
 */
public final class ArrowImport {
    private ArrowImport() {}

    /** Throws {@code UNSUPPORTED_TYPE}, naming the column, for a type that the engine does not have. */
    public static RowType rowType(Schema schema, @Nullable DictionaryProvider dictionaries) {
        return ArrowTypes.rowType(schema.getFields(), dictionaries);
    }

    /** The root's rows in consecutive runs of at most {@code maxRows}; none if it is empty. The root stays usable. */
    public static List<Block> blocks(
            Pool pool, VectorSchemaRoot root, @Nullable DictionaryProvider dictionaries, int maxRows) {
        RowType type = checkedType(root, dictionaries);
        int rowCount = root.getRowCount();
        List<Block> blocks = new ArrayList<>();
        try (VectorImport vectors = new VectorImport(pool, dictionaries)) {
            for (long from = 0; from < rowCount; from += maxRows) {
                blocks.add(run(vectors, root, type, (int) from, (int) Math.min(maxRows, rowCount - from)));
            }
            return blocks;
        } catch (RuntimeException | Error e) {
            blocks.forEach(Block::close);
            throw e;
        }
    }

    /** All of the root's rows, even if it has none, as one block. */
    public static Block block(Pool pool, VectorSchemaRoot root, @Nullable DictionaryProvider dictionaries) {
        RowType type = checkedType(root, dictionaries);
        try (VectorImport vectors = new VectorImport(pool, dictionaries)) {
            return run(vectors, root, type, 0, root.getRowCount());
        }
    }

    private static RowType checkedType(VectorSchemaRoot root, @Nullable DictionaryProvider dictionaries) {
        if (root.getRowCount() < 0) {
            throw new SluiceException(MALFORMED_VECTOR, "a root has " + root.getRowCount() + " rows");
        }
        RowType declared = rowType(root.getSchema(), dictionaries);
        RowType held = ArrowTypes.rowType(
                root.getFieldVectors().stream().map(FieldVector::getField).toList(), dictionaries);
        if (!declared.types().equals(held.types())) {
            throw new SluiceException(
                    MALFORMED_VECTOR,
                    "a root declares " + declared + " but holds " + held
                            + ". Was it closed, or changed without a call to syncSchema()?");
        }
        return declared;
    }

    private static Block run(VectorImport vectors, VectorSchemaRoot root, RowType type, int from, int count) {
        return Block.make(type, count, index -> {
            try {
                return vectors.column(root.getVector(index), type.type(index), from, count);
            } catch (SluiceException e) {
                throw ArrowTypes.inColumn(type.name(index), e);
            }
        });
    }
}
