package dev.sluice.bench.memory;

import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import javax.management.JMException;
import javax.management.ObjectName;

/** This process's resident memory, as Linux counts it. */
final class ResidentMemory {
    private static final Path STATUS = Path.of("/proc/self/status");

    private ResidentMemory() {}

    static boolean isKnown() {
        return Files.isReadable(STATUS);
    }

    /** The bytes now, once malloc has given back what is free: memory that it kept could be used again unseen. */
    static long baseline() throws IOException {
        try {
            ManagementFactory.getPlatformMBeanServer()
                    .invoke(
                            new ObjectName("com.sun.management:type=DiagnosticCommand"),
                            "systemTrimNativeHeap",
                            null,
                            null);
        } catch (JMException e) {
            System.err.println(
                    "This JVM cannot trim malloc's heap, so the baseline may hold the warm-up's pages: " + e);
        }
        return read("VmRSS:");
    }

    /** The most since the process began. The kernel keeps it, so no spike falls between two samples. */
    static long peak() throws IOException {
        return read("VmHWM:");
    }

    private static long read(String field) throws IOException {
        for (String line : Files.readAllLines(STATUS)) {
            if (line.startsWith(field)) {
                return 1024 * Long.parseLong(line.replaceAll("\\D", ""));
            }
        }
        throw new IOException(STATUS + " has no " + field);
    }
}
