package dev.sluice.stress.race;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.openjdk.jcstress.infra.collectors.DiskReadCollector;
import org.openjdk.jcstress.infra.collectors.InProcessCollector;
import org.openjdk.jcstress.infra.collectors.TestResult;
import org.openjdk.jcstress.infra.grading.ReportUtils;

/**
 * One run of jcstress. It gets a JVM and a working directory of its own, because it writes its files wherever it is
 * started, and reads the class path for its forks from a system property.
 */
final class JcstressRun {
    private JcstressRun() {}

    /** The results, one for each race that ran. What jcstress printed goes to {@code log}. */
    static List<TestResult> execute(List<String> options, StringBuilder log)
            throws IOException, InterruptedException, ClassNotFoundException {
        Path directory = Files.createTempDirectory("sluice-jcstress");
        try {
            Path output = directory.resolve("output.txt");
            Process process = new ProcessBuilder(command(directory, options))
                    .directory(directory.toFile())
                    .redirectErrorStream(true)
                    .redirectOutput(output.toFile())
                    .start();
            try {
                process.waitFor();
            } finally {
                process.descendants().forEach(ProcessHandle::destroyForcibly);
                process.destroyForcibly();
            }
            log.append(Files.readString(output));
            return readResults(directory);
        } finally {
            delete(directory);
        }
    }

    private static List<String> command(Path directory, List<String> options) {
        String classPath = Pattern.compile(File.pathSeparator)
                .splitAsStream(System.getProperty("java.class.path"))
                .map(entry -> Path.of(entry).toAbsolutePath().toString())
                .collect(Collectors.joining(File.pathSeparator));
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-Djava.io.tmpdir=" + directory,
                "-cp",
                classPath,
                org.openjdk.jcstress.Main.class.getName()));
        command.addAll(options);
        return command;
    }

    private static List<TestResult> readResults(Path directory) throws IOException, ClassNotFoundException {
        InProcessCollector results = new InProcessCollector();
        try (Stream<Path> files = Files.list(directory)) {
            for (Path file :
                    files.filter(path -> path.toString().endsWith(".bin.gz")).toList()) {
                DiskReadCollector reader = new DiskReadCollector(file.toString(), results);
                try {
                    reader.dump();
                } finally {
                    reader.close();
                }
            }
        }
        return ReportUtils.mergedByName(results.getTestResults());
    }

    private static void delete(Path directory) throws IOException {
        try (Stream<Path> files = Files.walk(directory)) {
            for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                Files.delete(file);
            }
        }
    }
}
