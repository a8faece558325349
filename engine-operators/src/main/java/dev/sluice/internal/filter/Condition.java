package dev.sluice.internal.filter;

import dev.sluice.internal.vector.Block;

/** A test of a block's rows that cannot fail, compiled for one driver. Its methods are those of {@link RowSelector}. */
public interface Condition extends AutoCloseable {
    int select(Block block, int[] rows, int count, int[] out);

    boolean narrow(Block block, RowMask mask);

    @Override
    default void close() {}

    /** A test of one column. Takes over the selector. */
    static Condition on(int channel, RowSelector selector) {
        return new Condition() {
            @Override
            public int select(Block block, int[] rows, int count, int[] out) {
                return selector.select(block.column(channel), rows, count, out);
            }

            @Override
            public boolean narrow(Block block, RowMask mask) {
                return selector.narrow(block.column(channel), mask);
            }

            @Override
            public void close() {
                selector.close();
            }
        };
    }
}
