package dev.sluice.formats.internal.parquet.metadata;

import static dev.sluice.error.ErrorCode.TYPE_MISMATCH;

import dev.sluice.error.SluiceException;
import dev.sluice.formats.internal.parquet.layout.Conversion;
import dev.sluice.formats.internal.parquet.layout.Field;
import dev.sluice.type.Type;
import java.util.List;

/** Reads a column as another type that holds the same stored values, so that neither pages nor bounds need converting. */
final class Widening {
    private static final List<Type> INTEGERS = List.of(Type.TINYINT, Type.SMALLINT, Type.INTEGER, Type.BIGINT);

    private Widening() {}

    static Field of(String column, Field field, Type type) {
        if (field.type().equals(type)) {
            return field;
        }
        if (!(field instanceof Field.Leaf leaf && fits(leaf, type))) {
            throw new SluiceException(
                    TYPE_MISMATCH, "column \"" + column + "\" is " + field.type() + ", and cannot be read as " + type);
        }
        return new Field.Leaf(
                type,
                leaf.definition(),
                leaf.repetition(),
                leaf.path(),
                leaf.index(),
                leaf.physical(),
                leaf.length(),
                leaf.conversion());
    }

    private static boolean fits(Field.Leaf leaf, Type type) {
        Type stored = leaf.type();
        return switch (stored.kind()) {
            case TINYINT, SMALLINT, INTEGER -> INTEGERS.indexOf(type) > INTEGERS.indexOf(stored);
            case REAL -> type.equals(Type.DOUBLE);
            case DECIMAL ->
                type.kind() == Type.Kind.DECIMAL
                        && type.scale() == stored.scale()
                        && type.precision() > stored.precision();
            case TIMESTAMP -> type.equals(Type.TIMESTAMP_TZ);
            case TIMESTAMP_TZ -> type.equals(Type.TIMESTAMP);
            case BINARY -> type.equals(Type.VARCHAR);
            case VARCHAR -> type.equals(Type.BINARY) && leaf.conversion() == Conversion.NONE;
            default -> false;
        };
    }
}
