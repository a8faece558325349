package dev.sluice.internal.vector;

import dev.sluice.internal.memory.Buffer;
import dev.sluice.internal.memory.Pool;
import dev.sluice.type.Type;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Builds a {@link RowVector}: append one value to each {@link #field}, then call {@link #endRow}. */
public final class RowBuilder extends VectorBuilder {
    private final List<VectorBuilder> fields;

    public RowBuilder(Pool pool, Type type) {
        super(pool, type);
        this.fields = type.fields().types().stream()
                .map(field -> VectorBuilder.of(pool, field))
                .toList();
    }

    public VectorBuilder field(int index) {
        return fields.get(index);
    }

    public void endRow() {
        added(1);
    }

    @Override
    public void expect(int rows) {
        fields.forEach(field -> field.expect(rows));
    }

    @Override
    public long bytes() {
        return fields.stream().mapToLong(VectorBuilder::bytes).sum();
    }

    @Override
    void appendPlaceholder() {
        fields.forEach(VectorBuilder::appendNull);
        endRow();
    }

    @Override
    void appendValue(FlatVector vector, int position) {
        List<FlatVector> sources = ((RowVector) vector).fields();
        for (int i = 0; i < fields.size(); i++) {
            fields.get(i).append(sources.get(i), position);
        }
        endRow();
    }

    @Override
    void prepareValues() {
        fields.forEach(VectorBuilder::prepare);
    }

    @Override
    FlatVector take(@Nullable Buffer nulls) {
        return new RowVector(
                type(), size(), nulls, fields.stream().map(VectorBuilder::build).toList());
    }

    @Override
    void closeValues() {
        fields.forEach(VectorBuilder::close);
    }
}
