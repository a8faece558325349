package dev.sluice.formats.internal.ipc;

import static dev.sluice.error.ErrorCode.LIMIT_EXCEEDED;
import static dev.sluice.error.ErrorCode.UNSUPPORTED_FILE;
import static dev.sluice.error.ErrorCode.UNSUPPORTED_TYPE;
import static dev.sluice.formats.internal.ipc.Faults.malformed;

import dev.sluice.batch.ArrowSchemas;
import dev.sluice.error.SluiceException;
import dev.sluice.formats.internal.table.ColumnNames;
import dev.sluice.type.RowType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntFunction;
import org.apache.arrow.flatbuf.Decimal;
import org.apache.arrow.flatbuf.Endianness;
import org.apache.arrow.flatbuf.Type;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.DictionaryEncoding;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.apache.arrow.vector.types.pojo.Schema;

/**
 * Reads one schema. Arrow's own conversion follows a flatbuffer wherever it points, so a few bytes can make it recurse or
 * allocate without end; this one counts as it goes. It leaves out custom metadata, which makes an extension type its
 * storage type.
 */
final class SchemaParser {
    private static final int MAX_NESTING = 100;
    private static final int MAX_FIELDS = 100_000;
    private static final int MAX_CHARACTERS = 1 << 24;
    private static final int FIELD_HEAP_BYTES = 400;
    private static final int DECIMAL_BITS = 128;

    private final Map<Long, StoredField> dictionaries = new HashMap<>();
    private int fieldCount;
    private long characters;

    private SchemaParser() {}

    static StoredSchema parse(org.apache.arrow.flatbuf.Schema schema) {
        if (schema.endianness() != Endianness.Little) {
            throw new SluiceException(UNSUPPORTED_FILE, "big-endian Arrow data cannot be read");
        }
        SchemaParser parser = new SchemaParser();
        List<StoredField> columns = parser.fields(schema.fieldsLength(), schema::fields, 0);
        RowType type = ArrowSchemas.rowType(
                new Schema(columns.stream().map(StoredField::decoded).toList()));
        long heapBytes = (long) FIELD_HEAP_BYTES * parser.fieldCount + parser.characters;
        return new StoredSchema(type, columns, Map.copyOf(parser.dictionaries), heapBytes);
    }

    private List<StoredField> fields(int count, IntFunction<org.apache.arrow.flatbuf.Field> fieldAt, int depth) {
        if (count < 0) {
            throw malformed("the schema claims " + count + " fields");
        }
        if (count > MAX_FIELDS - fieldCount || (count > 0 && depth > MAX_NESTING)) {
            throw new SluiceException(
                    LIMIT_EXCEEDED,
                    "a schema has at most " + MAX_FIELDS + " fields, which nest at most " + MAX_NESTING + " deep");
        }
        fieldCount += count;
        List<String> names = new ArrayList<>();
        for (int index = 0; index < count; index++) {
            names.add(counted(Objects.requireNonNullElse(fieldAt.apply(index).name(), "")));
        }
        List<StoredField> fields = new ArrayList<>();
        for (String name : ColumnNames.distinct(names, 1)) {
            fields.add(field(name, fieldAt.apply(fields.size()), depth));
        }
        return fields;
    }

    private StoredField field(String name, org.apache.arrow.flatbuf.Field field, int depth) {
        ArrowType stored = storedType(name, field);
        counted(stored.toString());
        List<StoredField> children = fields(field.childrenLength(), field::children, depth + 1);
        if (!stored.isComplex() && !children.isEmpty()) {
            throw malformed("field \"" + name + "\" is " + stored + " but has children");
        }
        FieldType type = new FieldType(field.nullable(), widened(stored), null);
        StoredField values = new StoredField(
                stored,
                new Field(name, type, children.stream().map(StoredField::loaded).toList()),
                new Field(
                        name, type, children.stream().map(StoredField::decoded).toList()),
                children,
                null);
        return field.dictionary() == null ? values : encoded(values, field.dictionary());
    }

    private StoredField encoded(StoredField entries, org.apache.arrow.flatbuf.DictionaryEncoding encoding) {
        long id = encoding.id();
        StoredField earlier = dictionaries.putIfAbsent(id, entries);
        if (earlier != null && !earlier.type().equals(entries.type())) {
            throw malformed("dictionary " + id + " is both " + earlier.type() + " and " + entries.type());
        }
        org.apache.arrow.flatbuf.Int declared = encoding.indexType();
        ArrowType.Int index = declared == null
                ? new ArrowType.Int(Integer.SIZE, true)
                : new ArrowType.Int(declared.bitWidth(), declared.isSigned());
        Field decoded = entries.decoded();
        FieldType type = new FieldType(decoded.isNullable(), index, new DictionaryEncoding(id, false, index));
        return new StoredField(index, new Field(decoded.getName(), type, null), decoded, List.of(), entries);
    }

    private static ArrowType storedType(String name, org.apache.arrow.flatbuf.Field field) {
        if (field.typeType() == Type.Union) {
            throw new SluiceException(UNSUPPORTED_TYPE, "Arrow's Union has no counterpart in the engine")
                    .in("field \"" + name + "\"");
        }
        if (field.typeType() == Type.Decimal) {
            Decimal decimal = (Decimal) field.type(new Decimal());
            return new ArrowType.Decimal(decimal.precision(), decimal.scale(), decimal.bitWidth());
        }
        return ArrowType.getTypeForField(field);
    }

    private String counted(String text) {
        characters += text.length();
        Faults.checkLimit("the text of the schema", characters, MAX_CHARACTERS);
        return text;
    }

    /** Arrow has no vectors for decimals of 32 and 64 bits. */
    private static ArrowType widened(ArrowType type) {
        return type instanceof ArrowType.Decimal decimal
                        && (decimal.getBitWidth() == Integer.SIZE || decimal.getBitWidth() == Long.SIZE)
                ? new ArrowType.Decimal(decimal.getPrecision(), decimal.getScale(), DECIMAL_BITS)
                : type;
    }
}
