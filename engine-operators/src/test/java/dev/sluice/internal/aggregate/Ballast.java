package dev.sluice.internal.aggregate;

import dev.sluice.expression.UserAggregate;
import dev.sluice.type.Type;
import java.util.List;

/** A sum whose state claims to take {@code stateBytes} of heap. */
record Ballast(long stateBytes) implements UserAggregate<long[]> {
    @Override
    public String name() {
        return "ballast";
    }

    @Override
    public List<Type> argumentTypes() {
        return List.of(Type.BIGINT);
    }

    @Override
    public Type intermediateType() {
        return Type.BIGINT;
    }

    @Override
    public Type resultType() {
        return Type.BIGINT;
    }

    @Override
    public long[] newState() {
        return new long[1];
    }

    @Override
    public void add(long[] state, List<Object> arguments) {
        merge(state, arguments.get(0));
    }

    @Override
    public Object intermediate(long[] state) {
        return state[0];
    }

    @Override
    public void merge(long[] state, Object intermediate) {
        state[0] += (Long) intermediate;
    }

    @Override
    public Object result(long[] state) {
        return state[0];
    }

    @Override
    public long bytes(long[] state) {
        return stateBytes;
    }
}
