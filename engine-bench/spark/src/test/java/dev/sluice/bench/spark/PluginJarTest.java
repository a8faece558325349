package dev.sluice.bench.spark;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.bench.data.DataSet;
import dev.sluice.bench.tpch.TpchGenerator;
import java.io.File;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.stream.Stream;
import org.apache.spark.deploy.SparkSubmit;
import org.apache.spark.launcher.JavaModuleOptions;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The jar as a user gets it, so these need the build to have reached the phase package. */
@Tag("spark-full")
class PluginJarTest {
    private static final Path BUILT =
            Path.of("../../integrations/engine-spark/target").toAbsolutePath();
    private static final Path JAR = BUILT.resolve("sluice-spark.jar");

    @Test
    void holdsNothingThatCouldDisplaceALibraryOfSparks() throws IOException {
        try (JarFile jar = new JarFile(JAR.toFile())) {
            assertThat(jar.stream().filter(entry -> !entry.isDirectory()).map(JarEntry::getName))
                    .contains("dev/sluice/spark/SluiceExtensions.class")
                    .noneMatch(name -> name.startsWith("META-INF/services/"))
                    .filteredOn(name -> name.endsWith(".class"))
                    .allMatch(name -> name.startsWith("dev/sluice/"));
        }
    }

    @Test
    @Timeout(600)
    void aQueryOnTwoExecutorProcessesEqualsPlainSpark(@TempDir Path sparkHome) throws Exception {
        DataSet data = TpchGenerator.dataSet(new BigDecimal("0.1"));
        List<String> arguments = new ArrayList<>(List.of(
                "--master=local-cluster[2,1,2048]", "--jars=" + JAR, "--class=" + ClusterApplication.class.getName()));
        Stream.of(
                        "spark.sql.extensions=dev.sluice.spark.SluiceExtensions",
                        "spark.memory.offHeap.enabled=true",
                        "spark.memory.offHeap.size=512m",
                        "spark.driver.host=127.0.0.1",
                        "spark.driver.bindAddress=127.0.0.1",
                        "spark.ui.enabled=false",
                        "spark.sql.shuffle.partitions=4",
                        // Wait for both executors, and give each a part of the files.
                        "spark.cores.max=2",
                        "spark.scheduler.minRegisteredResourcesRatio=1",
                        "spark.scheduler.maxRegisteredResourcesWaitingTime=5min",
                        "spark.sql.files.maxPartitionBytes=4m",
                        "spark.sql.autoBroadcastJoinThreshold=1m")
                .forEach(setting -> arguments.add("--conf=" + setting));
        // The name stands for an application that is on the class path already.
        arguments.addAll(List.of("spark-internal", SparkTpchCommand.sql(3)));
        Stream.of("customer", "orders", "lineitem")
                .forEach(table -> arguments.add(data.parquetFile(table).toString()));

        assertThat(submit(sparkHome, arguments))
                .contains("Executors that scanned: [0, 1]", "Ran in Sluice: true", "10 rows equal plain Spark's");
    }

    /** Does what spark-submit does, in an installation with nothing of Sluice's. Returns all that it printed. */
    private static String submit(Path sparkHome, List<String> arguments) throws IOException, InterruptedException {
        Files.createFile(sparkHome.resolve("RELEASE"));
        Path jars = Files.createSymbolicLink(sparkHome.resolve("jars"), BUILT.resolve("spark-jars"));
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(List.of(JavaModuleOptions.defaultModuleOptionArray()));
        command.addAll(List.of(
                "-Xmx1g",
                "-classpath",
                String.join(File.pathSeparator, jars + "/*", "target/classes", "target/test-classes"),
                SparkSubmit.class.getName()));
        command.addAll(arguments);

        Path log = sparkHome.resolve("output.txt");
        ProcessBuilder builder =
                new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(log.toFile());
        builder.environment()
                .putAll(Map.of(
                        "SPARK_HOME", sparkHome.toString(),
                        "SPARK_SCALA_VERSION", "2.13",
                        "SPARK_LOCAL_IP", "127.0.0.1"));
        Process driver = builder.start();
        try {
            int status = driver.waitFor();
            String output = Files.readString(log);
            assertThat(status).as(output).isZero();
            return output;
        } finally {
            driver.descendants().forEach(ProcessHandle::destroyForcibly);
            driver.destroyForcibly();
        }
    }
}
