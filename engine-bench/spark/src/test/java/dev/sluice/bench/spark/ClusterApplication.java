package dev.sluice.bench.spark;

import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListSet;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerTaskEnd;
import org.apache.spark.sql.SparkSession;

/** What {@link PluginJarTest} submits. It takes a query and its Parquet files, and prints what it saw. */
public final class ClusterApplication {
    private ClusterApplication() {}

    public static void main(String[] arguments) throws Exception {
        try (SparkSession spark = SparkSession.builder().getOrCreate()) {
            for (String file : List.of(arguments).subList(1, arguments.length)) {
                String table = Path.of(file).getFileName().toString().replace(".parquet", "");
                spark.read().parquet(file).createOrReplaceTempView(table);
            }
            SparkRun plain = SparkRun.of(spark, arguments[0], false);

            Set<String> executors = new ConcurrentSkipListSet<>();
            spark.sparkContext().addSparkListener(new SparkListener() {
                @Override
                public void onTaskEnd(SparkListenerTaskEnd end) {
                    if (end.taskInfo().successful()
                            && end.taskMetrics().inputMetrics().recordsRead() > 0) {
                        executors.add(end.taskInfo().executorId());
                    }
                }
            });
            SparkRun sluice = SparkRun.of(spark, arguments[0], true);

            System.out.println("Executors that scanned: " + executors);
            System.out.println("Ran in Sluice: " + sluice.coverage().isEnough() + ", " + sluice.coverage());
            System.out.println(sluice.differenceFrom(plain).orElse(sluice.rows().size() + " rows equal plain Spark's"));
        }
    }
}
