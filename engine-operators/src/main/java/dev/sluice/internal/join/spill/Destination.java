package dev.sluice.internal.join.spill;

import dev.sluice.internal.vector.Block;
import dev.sluice.operator.OperatorContext;
import java.util.Arrays;

/** Where a {@link RowDump} writes. */
public interface Destination {
    int fileCount();

    /** Sets {@code numbers[at + i]} to the file for row {@code from + i} of a flat block. */
    void route(Block page, int from, int count, int[] numbers, int at);

    /** Borrowed. */
    RowFile file(OperatorContext context, int number);

    /** One borrowed file, for all rows. */
    static Destination of(RowFile file) {
        return new Destination() {
            @Override
            public int fileCount() {
                return 1;
            }

            @Override
            public void route(Block page, int from, int count, int[] numbers, int at) {
                Arrays.fill(numbers, at, at + count, 0);
            }

            @Override
            public RowFile file(OperatorContext context, int number) {
                return file;
            }
        };
    }
}
