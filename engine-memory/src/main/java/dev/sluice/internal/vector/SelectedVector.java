package dev.sluice.internal.vector;

/**
 * Some rows of a flat or dictionary vector, in any order and any number of times: what a filter or a join passes on in
 * place of a copy. It keeps all of its source alive, so whoever holds rows for long {@link Block#compact compacts}.
 */
public final class SelectedVector extends Vector {
    private final Vector source;
    private final int[] selection;

    /** The array becomes part of the vector and must not change. */
    SelectedVector(Vector source, int[] selection, int size) {
        super(source.type(), size);
        this.source = source;
        this.selection = selection;
    }

    /** Borrowed. */
    public Vector source() {
        return source;
    }

    /** The row of the source behind each row. Never write to it. */
    public int[] selection() {
        return selection;
    }

    @Override
    public FlatVector base() {
        return source.base();
    }

    @Override
    public int position(int row) {
        return source.position(selection[row]);
    }

    @Override
    public int[] positions(int[] rows, int count, Scratch scratch) {
        int[] sourceRows = Rows.isDense(rows) ? selection : Rows.compose(selection, rows, count, scratch.ints(count));
        return source.positions(sourceRows, count, scratch);
    }

    @Override
    protected void free() {
        source.close();
    }
}
