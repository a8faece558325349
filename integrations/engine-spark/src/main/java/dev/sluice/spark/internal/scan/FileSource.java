package dev.sluice.spark.internal.scan;

import static dev.sluice.error.ErrorCode.SOURCE_FAILED;

import dev.sluice.batch.Batch;
import dev.sluice.connector.BatchSource;
import dev.sluice.error.ErrorCategory;
import dev.sluice.error.SluiceException;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.apache.spark.executor.InputMetrics;
import org.apache.spark.sql.errors.QueryExecutionErrors;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.jspecify.annotations.Nullable;

/** Sluice's reader of a file, which counts rows and reports a bad file as Spark's does. It owns both source and reader. */
record FileSource(String path, BatchSource source, HadoopReader reader, InputMetrics metrics, SQLMetric outputRows)
        implements BatchSource {
    @Override
    public @Nullable CompletableFuture<?> isBlocked() {
        return this.<@Nullable CompletableFuture<?>>reading(source::isBlocked);
    }

    @Override
    public long neededBytes() {
        return source.neededBytes();
    }

    @Override
    public @Nullable Batch next() {
        Batch batch = this.<@Nullable Batch>reading(source::next);
        if (batch != null) {
            metrics.incRecordsRead(batch.rowCount());
            outputRows.add(batch.rowCount());
        }
        return batch;
    }

    @Override
    public void close() {
        try (reader) {
            source.close();
        }
    }

    private <T extends @Nullable Object> T reading(Supplier<T> call) {
        try {
            return call.get();
        } catch (SluiceException e) {
            if (e.code().category() != ErrorCategory.SOURCE) {
                throw e;
            }
            throw new SluiceException(
                    SOURCE_FAILED, "cannot read " + path, QueryExecutionErrors.cannotReadFilesError(e, path));
        }
    }
}
