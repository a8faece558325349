package dev.sluice.bench.service;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.bench.data.ChildJvm;
import dev.sluice.example.SalesService;
import java.io.BufferedReader;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import javax.management.JMException;
import javax.management.ObjectName;

/** The example service in a JVM of its own, so that no client's heap or threads count as its. One thread. */
public final class ServiceProcess implements AutoCloseable {
    private static final Pattern UNSAFE_BYTES = Pattern.compile("Other \\(reserved=(\\d+)");

    /** What the child can tell of itself. */
    enum Figure {
        /** After a full collection. */
        HEAP_BYTES,
        /** All that came from {@code Unsafe}, tables included, as the JVM counts it. Needs native memory tracking. */
        OFF_HEAP_BYTES,
        /** The same, after closing the service, which gives back its table and the regions that its engine kept for reuse. */
        OFF_HEAP_BYTES_ONCE_CLOSED,
        /** Every live Java thread. */
        THREADS,
        /** Those that the service keeps for requests. */
        HANDLER_THREADS,
        /** Those that the engine keeps for blocking work and for freeing pages. */
        BACKGROUND_THREADS
    }

    private final Process process;
    private final BufferedReader answers;
    private final int port;

    ServiceProcess(List<String> jvmOptions) throws IOException {
        process = ChildJvm.command(jvmOptions, ServiceProcess.class)
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        answers = process.inputReader(UTF_8);
        port = (int) readAnswer();
    }

    /** The child: prints its port, answers each byte of input with a figure, and stops at the input's end. */
    @SuppressWarnings("EnumOrdinal")
    public static void main(String[] arguments) throws IOException, JMException {
        try (SalesService service = new SalesService(0)) {
            System.out.println(service.port());
            for (int question = System.in.read(); question >= 0; question = System.in.read()) {
                System.out.println(measure(Figure.values()[question], service));
            }
        }
    }

    Connection connect() {
        return new Connection(port);
    }

    @SuppressWarnings("EnumOrdinal") // The child runs the same class.
    long ask(Figure figure) throws IOException {
        process.getOutputStream().write(figure.ordinal());
        process.getOutputStream().flush();
        return readAnswer();
    }

    long gauge(String name) throws IOException {
        try (Connection connection = connect()) {
            connection.get("/gauges");
            connection.readStatus();
            return connection
                    .readBody(new ByteArrayOutputStream())
                    .toString(UTF_8)
                    .lines()
                    .filter(line -> line.startsWith(name + " "))
                    .mapToLong(line -> Long.parseLong(line.substring(name.length() + 1)))
                    .findFirst()
                    .orElseThrow(() -> new IOException("the service has no gauge " + name));
        }
    }

    /** Throws if the service does not stop cleanly, as when its engine finds a leak. */
    @Override
    public void close() throws IOException {
        process.getOutputStream().close();
        if (process.onExit().join().exitValue() != 0) {
            throw new IOException("the service exited with " + process.exitValue());
        }
    }

    private long readAnswer() throws IOException {
        return Long.parseLong(Objects.requireNonNull(answers.readLine(), "the service has exited"));
    }

    private static long measure(Figure figure, SalesService service) throws JMException {
        return switch (figure) {
            case HEAP_BYTES -> heapBytes();
            case OFF_HEAP_BYTES -> offHeapBytes();
            case OFF_HEAP_BYTES_ONCE_CLOSED -> {
                service.close();
                yield offHeapBytes();
            }
            case THREADS -> threadsNamed("");
            case HANDLER_THREADS -> threadsNamed("pool-");
            case BACKGROUND_THREADS -> threadsNamed("sluice-blocking") + threadsNamed("sluice-pages");
        };
    }

    private static long heapBytes() {
        System.gc();
        return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
    }

    private static long offHeapBytes() throws JMException {
        Object summary = ManagementFactory.getPlatformMBeanServer()
                .invoke(
                        new ObjectName("com.sun.management:type=DiagnosticCommand"),
                        "vmNativeMemory",
                        new Object[] {new String[] {"summary", "scale=1"}},
                        new String[] {String[].class.getName()});
        return Long.parseLong(UNSAFE_BYTES
                .matcher(summary.toString())
                .results()
                .findFirst()
                .orElseThrow()
                .group(1));
    }

    private static long threadsNamed(String prefix) {
        return Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> thread.getName().startsWith(prefix))
                .count();
    }
}
