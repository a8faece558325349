package dev.sluice.internal.task;

import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;

/**
 * What built-in operators keep from one task to the next, for as long as their engine is open. Every task has its
 * engine's as an attribute. Thread-safe.
 */
public final class EngineState {
    private final Map<Class<?>, Object> values = new HashMap<>();
    private boolean closed;

    /** The engine's one value of a class, which is made at the first call. */
    public synchronized <T> T get(Class<T> key, Supplier<T> maker) {
        return closed ? maker.get() : key.cast(values.computeIfAbsent(key, absent -> maker.get()));
    }

    synchronized void close() {
        closed = true;
        values.clear();
    }
}
