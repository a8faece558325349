package dev.sluice.internal.arrow;

import static dev.sluice.error.ErrorCode.MALFORMED_VECTOR;

import dev.sluice.error.SluiceException;
import dev.sluice.internal.vector.DictionaryVector;
import dev.sluice.internal.vector.FixedVector;
import dev.sluice.internal.vector.Lanes;
import org.apache.arrow.vector.BaseIntVector;
import org.apache.arrow.vector.types.pojo.ArrowType;

/** Makes the engine's own dictionary codes, each checked as it is copied, from Arrow's indices or run ends. */
final class Codes {
    private Codes() {}

    /** Codes below {@code entries}, or {@code entries} itself for a null. */
    static FixedVector ofIndices(Run run, int entries) {
        if (!(run.vector() instanceof BaseIntVector)
                || !(run.vector().getMinorType().getType() instanceof ArrowType.Int spelling)) {
            throw new SluiceException(MALFORMED_VECTOR, "dictionary indices must be integers");
        }
        int width = spelling.getBitWidth() / Byte.SIZE;
        long mask = spelling.getIsSigned() ? -1 : -1L >>> (Long.SIZE - spelling.getBitWidth());
        long indices = run.slots(run.vector().getDataBuffer(), width, "index");
        try (FixedVector codes = DictionaryVector.allocateCodes(run.pool(), entries, run.count())) {
            for (int row = 0; row < run.count(); row++) {
                long index = Lanes.get(indices, width, row) & mask;
                if (run.isNull(row)) {
                    index = entries;
                } else if (index < 0 || index >= entries) {
                    throw run.malformed(row, "is index " + index + " into a dictionary of " + entries);
                }
                Lanes.set(codes.address(), codes.width(), row, index);
            }
            return (FixedVector) codes.retain();
        }
    }

    /** The number of the run that each row is in, which is below {@code entries}, or {@code entries} for a null. */
    static FixedVector ofRunEnds(Run run, FixedVector ends, int entries) {
        int runs = Math.min(entries, ends.size());
        int current = firstEndAbove(ends, runs, run.from());
        try (FixedVector codes = DictionaryVector.allocateCodes(run.pool(), entries, run.count())) {
            for (int row = 0; row < run.count(); row++) {
                if (current < runs && ends.longAt(current) == run.from() + row) {
                    current++;
                }
                if (current == runs || ends.isNull(current) || ends.longAt(current) <= run.from() + row) {
                    throw run.malformed(row, "is in no run: run ends must rise, and reach the last row");
                }
                Lanes.set(codes.address(), codes.width(), row, run.isNull(row) ? entries : current);
            }
            return (FixedVector) codes.retain();
        }
    }

    private static int firstEndAbove(FixedVector ends, int runs, int row) {
        int low = 0;
        int high = runs;
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (ends.longAt(middle) > row) {
                high = middle;
            } else {
                low = middle + 1;
            }
        }
        return low;
    }
}
