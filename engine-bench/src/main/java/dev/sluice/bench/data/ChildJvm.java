package dev.sluice.bench.data;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Runs one of this module's main classes in a JVM of its own. */
public final class ChildJvm {
    private ChildJvm() {}

    /** Waits for it, passing on what it prints to this process's error stream. Throws unless it exits with 0. */
    public static void run(List<String> jvmOptions, Class<?> main, String... arguments)
            throws IOException, InterruptedException {
        Process child =
                command(jvmOptions, main, arguments).redirectErrorStream(true).start();
        try {
            child.getInputStream().transferTo(System.err);
            if (child.waitFor() != 0) {
                throw new IOException(
                        main.getSimpleName() + " " + List.of(arguments) + " exited with " + child.exitValue());
            }
        } finally {
            child.destroy();
        }
    }

    public static ProcessBuilder command(List<String> jvmOptions, Class<?> main, String... arguments) {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(jvmOptions);
        command.addAll(List.of(
                "--add-opens=java.base/java.nio=ALL-UNNAMED",
                "--enable-native-access=ALL-UNNAMED",
                "-classpath",
                System.getProperty("java.class.path"),
                main.getName()));
        command.addAll(List.of(arguments));
        return new ProcessBuilder(command);
    }
}
