package dev.sluice.internal.accumulate;

import static dev.sluice.error.ErrorCode.LIMIT_EXCEEDED;

import dev.sluice.error.SluiceException;
import dev.sluice.internal.memory.Bytes;
import dev.sluice.internal.memory.Pool;
import dev.sluice.internal.vector.ArrayVector;
import dev.sluice.internal.vector.BytesBuilder;
import dev.sluice.internal.vector.BytesVector;
import dev.sluice.internal.vector.FlatVector;
import dev.sluice.internal.vector.RowVector;
import dev.sluice.internal.vector.Vector;
import dev.sluice.type.RowType;
import dev.sluice.type.Type;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** {@code string_agg}. A null separator is an empty one. */
final class StringAggFunction implements AggregateFunction {
    private static final RowType PIECE = RowType.of("value", Type.VARCHAR, "separator", Type.VARCHAR);

    @Override
    public @Nullable BoundFunction bind(List<Type> arguments) {
        return arguments.equals(PIECE.types())
                ? BoundFunction.inSteps(
                        Type.VARCHAR,
                        List.of(ValueLists.ofPresent(Type.struct(PIECE))),
                        (pool, states) -> new Joining(pool, (ArrayVector) states.get(0)))
                : null;
    }

    @Override
    public String takes() {
        return "a VARCHAR and its separator";
    }

    @Override
    public List<Type> argumentsBehind(Type intermediate) {
        return PIECE.types();
    }

    /** Goes over a list twice: to measure its string, and then to write it. */
    private static final class Joining extends ListFinishing {
        private final BytesVector values;
        private final BytesVector separators;
        private final BytesBuilder results;
        private int first;
        private int end;
        private int next;
        private long length;
        private long target;
        private boolean writing;

        Joining(Pool pool, ArrayVector lists) {
            super(lists);
            List<FlatVector> fields = ((RowVector) lists.elements()).fields();
            this.values = (BytesVector) fields.get(0);
            this.separators = (BytesVector) fields.get(1);
            this.results = new BytesBuilder(pool, Type.VARCHAR);
        }

        @Override
        void start(int group, int from, int count) {
            first = from;
            next = from;
            end = from + count;
            length = 0;
            writing = false;
        }

        @Override
        boolean advance() {
            if (first == end) {
                results.appendNull();
                return true;
            }
            for (int stop = next + Math.min(STRIDE, end - next); next < stop; next++) {
                if (next > first) {
                    take(separators);
                }
                take(values);
            }
            if (next < end || writing) {
                return next == end;
            }
            if (length > Integer.MAX_VALUE) {
                throw new SluiceException(LIMIT_EXCEEDED, "the result of string_agg takes over 2 GiB");
            }
            target = results.appendUnwritten((int) length);
            writing = true;
            next = first;
            return false;
        }

        @Override
        Vector results() {
            return results.build();
        }

        @Override
        public void close() {
            results.close();
        }

        private void take(BytesVector strings) {
            int size = strings.isNull(next) ? 0 : strings.lengthAt(next);
            if (writing) {
                Bytes.copy(strings.addressAt(next), target, size);
                target += size;
            } else {
                length += size;
            }
        }
    }
}
