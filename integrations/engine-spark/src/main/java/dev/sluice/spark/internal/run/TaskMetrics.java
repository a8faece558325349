package dev.sluice.spark.internal.run;

import dev.sluice.task.NodeStats;
import dev.sluice.task.TaskStats;
import java.io.Serializable;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.apache.spark.SparkContext;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.execution.metric.SQLMetrics;

/** A Sluice task's figures as Spark SQL metrics, which are made on Spark's driver and added to on executors. */
public final class TaskMetrics implements Serializable {
    private static final long serialVersionUID = 1;

    private enum Figure {
        OUTPUT_ROWS("numOutputRows", "number of output rows"),
        INPUT_ROWS("numInputRows", "number of input rows"),
        JOINED_ROWS("numJoinedRows", "number of joined rows"),
        FILES_LEFT("numFilesLeft", "number of files left to Spark's reader"),
        INPUT_TIME("inputTime", "time in scans and inputs"),
        JOIN_TIME("joinTime", "time in joins"),
        AGGREGATION_TIME("aggTime", "time in aggregation"),
        SORT_TIME("sortTime", "time in sorts"),
        OTHER_TIME("otherTime", "time in filters and projections"),
        PEAK_MEMORY("peakMemory", "peak memory"),
        SPILL_SIZE("spillSize", "spill size");

        private final String key;
        private final String title;

        Figure(String key, String title) {
            this.key = key;
            this.title = title;
        }

        SQLMetric newMetric(SparkContext spark) {
            return switch (this) {
                case OUTPUT_ROWS, INPUT_ROWS, JOINED_ROWS, FILES_LEFT -> SQLMetrics.createMetric(spark, title);
                case PEAK_MEMORY, SPILL_SIZE -> SQLMetrics.createSizeMetric(spark, title, -1);
                default -> SQLMetrics.createNanoTimingMetric(spark, title, -1);
            };
        }
    }

    private final Map<String, SQLMetric> metrics = new HashMap<>();

    public TaskMetrics(SparkContext spark) {
        for (Figure figure : Figure.values()) {
            metrics.put(figure.key, figure.newMetric(spark));
        }
    }

    public Map<String, SQLMetric> byKey() {
        return Collections.unmodifiableMap(metrics);
    }

    public void addFilesLeftToSpark(int files) {
        add(Figure.FILES_LEFT, files);
    }

    void addOutput(int rows) {
        add(Figure.OUTPUT_ROWS, rows);
    }

    void add(TaskStats stats, TaskContext context) {
        for (NodeStats node : stats.nodes()) {
            Figure time = timeOf(node);
            add(time, node.time().toNanos());
            if (time == Figure.INPUT_TIME) {
                add(Figure.INPUT_ROWS, node.outputRows());
            } else if (time == Figure.JOIN_TIME) {
                add(Figure.JOINED_ROWS, node.outputRows());
            }
        }
        add(Figure.PEAK_MEMORY, stats.peakBytes());
        add(Figure.SPILL_SIZE, stats.spilledBytes());
        context.taskMetrics().incPeakExecutionMemory(stats.peakBytes());
        context.taskMetrics().incDiskBytesSpilled(stats.spilledBytes());
    }

    private static Figure timeOf(NodeStats node) {
        if (node.sources().size() != 1) {
            return node.sources().isEmpty() ? Figure.INPUT_TIME : Figure.JOIN_TIME;
        }
        String kind = node.label().split("\\[", 2)[0];
        if (kind.endsWith("Aggregate")) {
            return Figure.AGGREGATION_TIME;
        }
        return kind.equals("OrderBy") ? Figure.SORT_TIME : Figure.OTHER_TIME;
    }

    private void add(Figure figure, long amount) {
        Objects.requireNonNull(metrics.get(figure.key)).add(amount);
    }
}
