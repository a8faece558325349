package dev.sluice.internal.vector;

/** One value, or null, in every row. */
public final class ConstantVector extends Vector {
    private final FlatVector value;

    /** The value is the first of {@code value}. */
    public ConstantVector(FlatVector value, int size) {
        super(value.type(), size);
        this.value = value;
    }

    @Override
    public FlatVector base() {
        return value;
    }

    @Override
    public int position(int row) {
        return 0;
    }

    @Override
    public int[] positions(int[] rows, int count, Scratch scratch) {
        return Rows.zeros(count);
    }

    @Override
    protected void free() {
        value.close();
    }
}
