package dev.sluice.internal.vector;

import dev.sluice.internal.memory.Buffer;
import dev.sluice.type.Type;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Structs: a vector of the same size for each field. The fields of a null struct are null too. */
public final class RowVector extends FlatVector {
    private final List<FlatVector> fields;

    public RowVector(Type type, int size, @Nullable Buffer validity, List<FlatVector> fields) {
        super(type, size, validity);
        this.fields = List.copyOf(fields);
    }

    /** Borrowed. */
    public List<FlatVector> fields() {
        return fields;
    }

    @Override
    public long bytes() {
        return fields.stream().mapToLong(FlatVector::bytes).sum();
    }

    @Override
    void freeValues() {
        fields.forEach(FlatVector::close);
    }
}
