package dev.sluice.formats.internal.ipc;

import dev.sluice.batch.ArrowSchemas;
import dev.sluice.type.Type;
import java.util.List;
import java.util.Set;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/**
 * How a column, or a part of a nested one, is stored.
 *
 * @param stored what its buffers hold in the file: indices, if it is dictionary-encoded
 * @param loaded the field of the vector that it is loaded into
 * @param decoded the same with each dictionary's values in the place of its indices
 * @param entries how its dictionary is stored, if it has one
 */
record StoredField(
        ArrowType stored,
        Field loaded,
        Field decoded,
        List<StoredField> children,
        @Nullable StoredField entries) {
    Type type() {
        return ArrowSchemas.rowType(new Schema(List.of(decoded))).type(0);
    }

    /** Adds the ids of the dictionaries that it needs, with those that they need. */
    void addDictionariesTo(Set<Long> ids) {
        if (entries != null) {
            ids.add(loaded.getDictionary().getId());
            entries.addDictionariesTo(ids);
        }
        children.forEach(child -> child.addDictionariesTo(ids));
    }
}
