package dev.sluice.internal.vector;

import dev.sluice.internal.memory.Pool;
import dev.sluice.type.Type;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Makes vectors from others and from Java values. Each method returns a new reference and leaves its arguments open. */
public final class Vectors {
    private Vectors() {}

    /** The vector itself if it is flat, or else a flat copy. */
    public static FlatVector flatten(Pool pool, Vector vector) {
        return vector instanceof FlatVector flat
                ? flat.retain()
                : copy(pool, vector, Rows.all(vector.size()), vector.size());
    }

    /** A flat copy of the given rows. */
    public static FlatVector copy(Pool pool, Vector vector, int[] rows, int count) {
        try (VectorBuilder builder = VectorBuilder.of(pool, vector.type())) {
            builder.append(vector, rows, count);
            return builder.build();
        }
    }

    /** Resolves a selection by copying values or, under a dictionary, only codes. */
    public static Vector compact(Pool pool, Vector vector) {
        if (!(vector instanceof SelectedVector selected)) {
            return vector.retain();
        }
        if (selected.source() instanceof DictionaryVector encoded) {
            FlatVector codes = copy(pool, encoded.codes(), selected.selection(), selected.size());
            return new DictionaryVector((FixedVector) codes, encoded.base().retain());
        }
        return flatten(pool, vector);
    }

    /** A vector of Java values, as {@link JavaValues} takes them. */
    public static FlatVector of(Pool pool, Type type, List<? extends @Nullable Object> values) {
        try (VectorBuilder builder = VectorBuilder.of(pool, type)) {
            for (Object value : values) {
                JavaValues.append(builder, value);
            }
            return builder.build();
        }
    }

    public static ConstantVector constant(Pool pool, Type type, @Nullable Object value, int size) {
        return new ConstantVector(of(pool, type, Collections.singletonList(value)), size);
    }
}
