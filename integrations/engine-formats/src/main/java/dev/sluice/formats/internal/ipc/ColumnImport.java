package dev.sluice.formats.internal.ipc;

import dev.sluice.batch.Batch;
import dev.sluice.batch.Column;
import dev.sluice.memory.MemoryPool;
import dev.sluice.type.RowType;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.dictionary.Dictionary;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.types.pojo.DictionaryEncoding;
import org.apache.arrow.vector.types.pojo.Schema;

/** Turns loaded vectors into checked columns, with the dictionaries that have been read so far. For one thread at a time. */
final class ColumnImport implements DictionaryProvider, AutoCloseable {
    /** Up to here the codes are scratch on the heap. Beyond, a copy of the dictionary for each batch matters little. */
    private static final int MAX_SHARING_ROWS = 1 << 17;

    private final StoredSchema schema;
    private final MemoryPool memory;
    private final Map<Long, StoredDictionary> dictionaries = new HashMap<>();

    ColumnImport(StoredSchema schema, MemoryPool memory) {
        this.schema = schema;
        this.memory = memory;
    }

    /** A batch of the vector's one column. The vector stays the caller's. */
    Batch read(StoredField field, FieldVector vector) {
        int rows = vector.getValueCount();
        DictionaryEncoding encoding = field.loaded().getDictionary();
        if (encoding != null && rows <= MAX_SHARING_ROWS) {
            Column column = dictionary(encoding.getId()).decode(vector);
            return Batch.of(RowType.of("", column.type()), rows, List.of(column));
        }
        return Batch.fromArrow(
                memory, new VectorSchemaRoot(new Schema(List.of(field.loaded())), List.of(vector), rows), this);
    }

    /** Takes over the entries. */
    void define(long id, Column entries, boolean isDelta) {
        StoredDictionary replaced = isDelta ? null : dictionaries.remove(id);
        if (replaced != null) {
            replaced.close();
        }
        dictionary(id).append(entries);
    }

    @Override
    public Dictionary lookup(long id) {
        return new Dictionary(dictionary(id).vector(), new DictionaryEncoding(id, false, null));
    }

    @Override
    public Set<Long> getDictionaryIds() {
        return schema.dictionaries().keySet();
    }

    @Override
    public void close() {
        dictionaries.values().forEach(StoredDictionary::close);
    }

    /** One that has not come yet is empty, which serves a column of nulls. */
    private StoredDictionary dictionary(long id) {
        return dictionaries.computeIfAbsent(
                id,
                absent -> new StoredDictionary(
                        Objects.requireNonNull(schema.dictionaries().get(id)).type(), memory));
    }
}
