package dev.sluice.internal.accumulate;

import static dev.sluice.error.ErrorCode.INVALID_ARGUMENT;

import dev.sluice.error.SluiceException;
import dev.sluice.expression.UserAggregate;
import dev.sluice.internal.group.GroupMemory;
import dev.sluice.internal.memory.Memory;
import dev.sluice.internal.memory.Pool;
import dev.sluice.internal.vector.FlatVector;
import dev.sluice.internal.vector.JavaValues;
import dev.sluice.internal.vector.Vector;
import dev.sluice.type.Type;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** The heap states of a user's function. Their reported sizes are held as a reservation that nothing draws on. */
final class UserStates<S> implements Accumulator {
    private static final long CHARGE_AHEAD = 16 << 10;
    private static final long MAX_STATE_BYTES = 1L << 40;

    private final Pool pool;
    private final UserFunction<S> function;
    private final UserAggregate<S> definition;
    private final Type intermediateType;
    private final GroupMemory.Slots sizes;
    private final ArrayList<@Nullable S> states = new ArrayList<>();
    private long stateBytes;
    private long reserved;
    private @Nullable Pool charged;

    UserStates(GroupMemory memory, UserFunction<S> function, Type intermediateType) {
        this.pool = memory.pool();
        this.function = function;
        this.definition = function.definition();
        this.intermediateType = intermediateType;
        this.sizes = memory.slots(Long.BYTES);
        memory.countHeapStates(this::heapBytes);
        memory.onClose(this::clear);
    }

    @Override
    public void add(Groups groups, List<Vector> arguments) {
        fold(groups, arguments, definition::add);
    }

    @Override
    public void merge(Groups groups, List<Vector> intermediates) {
        fold(groups, intermediates, (state, values) -> definition.merge(state, values.get(0)));
    }

    @Override
    public FlatVector state(int column, int from, int count) {
        return function.vector(pool, intermediateType, count, index -> {
            S state = from + index < states.size() ? states.get(from + index) : null;
            return state == null ? null : definition.intermediate(state);
        });
    }

    private void fold(Groups groups, List<Vector> columns, BiConsumer<S, List<Object>> step) {
        long address = sizes.address(groups.total());
        states.addAll(Collections.nCopies(Math.max(0, groups.total() - states.size()), null));
        function.guarded(() -> {
            for (int row = 0; row < groups.rows(); row++) {
                List<Object> values = valuesAt(columns, row);
                if (values != null) {
                    int group = groups.ids()[row];
                    S state = stateOf(group);
                    step.accept(state, values);
                    resize(address, group, definition.bytes(state));
                }
            }
        });
    }

    /** Null if any of them is. */
    private static @Nullable List<Object> valuesAt(List<Vector> columns, int row) {
        List<Object> values = new ArrayList<>(columns.size());
        for (Vector column : columns) {
            Object value = JavaValues.get(column, row);
            if (value == null) {
                return null;
            }
            values.add(value);
        }
        return values;
    }

    private S stateOf(int group) {
        S state = states.get(group);
        if (state == null) {
            state = Objects.requireNonNull(definition.newState(), "newState returned null");
            states.set(group, state);
        }
        return state;
    }

    /** Charges as soon as a row passes what is reserved, and a little ahead, so that most rows need not. */
    private void resize(long address, int group, long bytes) {
        if (bytes < 0 || bytes > MAX_STATE_BYTES) {
            throw new SluiceException(INVALID_ARGUMENT, "a state cannot take " + bytes + " bytes");
        }
        stateBytes += bytes - Memory.longAt(address, group);
        Memory.setLongAt(address, group, bytes);
        if (heapBytes() > reserved) {
            charged = charged != null ? charged : pool.child("heap states");
            reserved = heapBytes() + CHARGE_AHEAD;
            charged.reserve(reserved);
        }
    }

    private long heapBytes() {
        return stateBytes + (long) Long.BYTES * states.size();
    }

    private void clear() {
        states.clear();
        states.trimToSize();
        stateBytes = 0;
        reserved = 0;
        if (charged != null) {
            charged.close();
            charged = null;
        }
    }
}
