package dev.sluice.internal.wait;

/**
 * Marks a thread while it does work that some task's completion may be waiting for: running a driver, compiling a plan or
 * carrying out an effect. Such a thread must not wait for a completion in turn. Each instance belongs to one thread.
 */
public final class EngineWork implements AutoCloseable {
    // An array and not an instance of this class, so that a host's thread does not pin the engine's class loader.
    private static final ThreadLocal<int[]> DEPTH = ThreadLocal.withInitial(() -> new int[1]);

    private final int[] depth = DEPTH.get();

    private EngineWork() {
        depth[0]++;
    }

    public static EngineWork enter() {
        return new EngineWork();
    }

    public static boolean isOnThisThread() {
        return DEPTH.get()[0] > 0;
    }

    @Override
    public void close() {
        depth[0]--;
    }
}
