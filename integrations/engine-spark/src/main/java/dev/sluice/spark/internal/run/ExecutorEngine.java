package dev.sluice.spark.internal.run;

import dev.sluice.Engine;
import java.nio.file.Path;
import org.apache.spark.SparkEnv;
import org.apache.spark.util.Utils;
import org.jspecify.annotations.Nullable;

/** The one engine of an executor, which lets its tasks share compiled loops and freed memory. Thread-safe. */
final class ExecutorEngine {
    private static @Nullable ExecutorEngine current;

    private final SparkEnv environment;
    private final Engine engine;

    private ExecutorEngine(SparkEnv environment) {
        this.environment = environment;
        // Spark's memory manager sets the limit, a task at a time.
        this.engine = Engine.builder()
                .memoryLimit(Long.MAX_VALUE)
                .spillDirectory(Path.of(Utils.getLocalDir(environment.conf())))
                .build();
    }

    /** A JVM that stops Spark and starts it again gets a new engine, since Spark has removed the old one's directory. */
    static synchronized Engine get() {
        SparkEnv environment = SparkEnv.get();
        ExecutorEngine found = current;
        if (found != null && found.environment == environment) {
            return found.engine;
        }
        ExecutorEngine made = new ExecutorEngine(environment);
        current = made;
        if (found != null) {
            found.engine.close();
        }
        return made.engine;
    }
}
