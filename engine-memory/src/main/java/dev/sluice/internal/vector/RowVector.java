package dev.sluice.internal.vector;

import dev.sluice.internal.memory.Buffer;
import dev.sluice.type.Type;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Structs: a vector of the same size for each field. The fields of a null struct are null too. */
public final class RowVector extends FlatVector {
    private final List<FlatVector> fields;

    public RowVector(Type type, int size, @Nullable Buffer validity, List<FlatVector> fields) {
        super(type, size, validity);
        this.fields = List.copyOf(fields);
    }

    /** Structs of a block's columns, which are flat. The arguments stay open. */
    public static RowVector sharing(Block fields, @Nullable Buffer validity) {
        Type type = Type.struct(fields.type());
        List<FlatVector> retained = IntStream.range(0, fields.type().size())
                .mapToObj(index -> ((FlatVector) fields.column(index)).retain())
                .toList();
        return new RowVector(type, fields.rowCount(), validity == null ? null : validity.retain(), retained);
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
