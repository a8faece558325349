package dev.sluice.internal.task;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Supplier;

/**
 * Gives a recursion through a plan the stack that it needs. A level takes up to about a kilobyte, depending on what the
 * JIT compiler has inlined, so the deepest plan may or may not fit the caller's stack. It gets a thread of its own.
 */
public final class DeepStack {
    private static final int MAX_DEPTH_ON_CALLER = 200;
    private static final long STACK_BYTES = 16 << 20;

    private DeepStack() {}

    /** Returns or throws what the recursion does. The caller waits for it, even if interrupted. */
    public static <T> T call(PlanSize plan, Supplier<T> recursion) {
        if (plan.depth() <= MAX_DEPTH_ON_CALLER) {
            return recursion.get();
        }
        try {
            return CompletableFuture.supplyAsync(
                            recursion, job -> new Thread(null, job, "sluice-deep-plan", STACK_BYTES).start())
                    .join();
        } catch (CompletionException e) {
            if (e.getCause() instanceof Error error) {
                throw error;
            }
            throw e.getCause() instanceof RuntimeException cause ? cause : e;
        }
    }
}
