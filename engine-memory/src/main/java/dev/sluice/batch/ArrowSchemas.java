package dev.sluice.batch;

import dev.sluice.internal.arrow.ArrowImport;
import dev.sluice.internal.arrow.ArrowTypes;
import dev.sluice.type.RowType;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.types.pojo.Schema;

/** Converts between row types and Arrow schemas. Thread-safe; it allocates no buffer. */
public final class ArrowSchemas {
    private ArrowSchemas() {}

    /** The schema that {@link Batch#toArrow()} gives rows of this type. */
    public static Schema schema(RowType type) {
        return ArrowTypes.schema(type);
    }

    /** The type that rows of this schema have here; throws {@code UNSUPPORTED_TYPE} if a column has none. */
    public static RowType rowType(Schema schema) {
        return ArrowImport.rowType(schema, null);
    }

    /** The same for a schema with dictionary-encoded columns, which have the type of their dictionary's values. */
    public static RowType rowType(Schema schema, DictionaryProvider dictionaries) {
        return ArrowImport.rowType(schema, dictionaries);
    }
}
