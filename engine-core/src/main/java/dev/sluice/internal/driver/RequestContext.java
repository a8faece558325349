package dev.sluice.internal.driver;

import java.util.Map;
import java.util.concurrent.Executor;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.MDC;

/** The logging context of whoever made a task, to put in force where its work runs. An empty one costs nothing. */
public final class RequestContext {
    private final @Nullable Map<String, String> entries;

    private RequestContext(@Nullable Map<String, String> entries) {
        this.entries = entries;
    }

    public static RequestContext ofThisThread() {
        Map<String, String> entries = MDC.getCopyOfContextMap();
        return new RequestContext(entries == null || entries.isEmpty() ? null : entries);
    }

    /** An executor whose jobs run in this context. */
    public Executor on(Executor executor) {
        return entries == null ? executor : job -> executor.execute(() -> run(job));
    }

    public void run(Runnable work) {
        call(() -> {
            work.run();
            return true;
        });
    }

    boolean call(BooleanSupplier work) {
        if (entries == null) {
            return work.getAsBoolean();
        }
        Map<String, String> outer = MDC.getCopyOfContextMap();
        MDC.setContextMap(entries);
        try {
            return work.getAsBoolean();
        } finally {
            if (outer == null) {
                MDC.clear();
            } else {
                MDC.setContextMap(outer);
            }
        }
    }
}
