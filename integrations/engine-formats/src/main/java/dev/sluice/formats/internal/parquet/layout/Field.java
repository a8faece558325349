package dev.sluice.formats.internal.parquet.layout;

import dev.sluice.type.Type;
import java.util.List;

/** How a column, or a part of a nested one, is stored. */
public sealed interface Field {
    Type type();

    /** The least definition level at which this is not null. */
    int definition();

    /** The leaves at or below this, in the order of their chunks. */
    default List<Leaf> leaves() {
        if (this instanceof Struct struct) {
            return struct.fields().stream()
                    .flatMap(part -> part.leaves().stream())
                    .toList();
        }
        if (this instanceof Repeated list) {
            return list.element().leaves();
        }
        return this instanceof Leaf leaf ? List.of(leaf) : List.of();
    }

    /**
     * Values that one column chunk holds.
     *
     * @param path its name in errors
     * @param index its place among a row group's chunks
     * @param repetition its greatest repetition level
     * @param length the bytes in a value of fixed length
     */
    record Leaf(
            Type type,
            int definition,
            int repetition,
            String path,
            int index,
            org.apache.parquet.format.Type physical,
            int length,
            Conversion conversion)
            implements Field {}

    /** A struct of at least one field. */
    record Struct(Type type, int definition, List<Field> fields) implements Field {}

    /**
     * A list, or a map whose element is a struct of key and value. It has an element where the definition level is above
     * its own, and a repetition level of {@code repetition} starts its next one.
     */
    record Repeated(Type type, int definition, int repetition, Field element) implements Field {}

    /** A column that is always null and has no chunk, as the values of a map of keys alone. Never a struct's only field. */
    record Absent(Type type, int definition) implements Field {}
}
