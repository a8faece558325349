package dev.sluice.bench.tpch;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.PrintStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Scanner;
import java.util.UUID;

/** The handle of a {@link Worker} in a JVM of its own, which has no flag that opens a module. */
final class WorkerProcess {
    final Process process;

    private final Path log;
    private final PrintStream orders;
    private final Scanner answers;
    private Endpoint endpoint;

    record Endpoint(InetSocketAddress address, UUID id) {
        @Override
        public String toString() {
            return address.getPort() + " " + id;
        }
    }

    WorkerProcess(int index, String token, Path folder) throws IOException {
        log = folder.resolve("worker" + index + ".log");
        process = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Xmx256m",
                        "-XX:TieredStopAtLevel=1",
                        "-XX:+UseSerialGC",
                        "-ea",
                        "-Dsluice.checkMemory=true",
                        "-classpath",
                        System.getProperty("java.class.path"),
                        Worker.class.getName())
                .redirectError(log.toFile())
                .start();
        orders = new PrintStream(process.getOutputStream(), true, UTF_8);
        answers = new Scanner(process.getInputStream(), UTF_8);
        orders.println(index + " " + token);
    }

    /** Waits until the worker listens. */
    Endpoint endpoint() throws IOException {
        if (endpoint == null) {
            String[] words = answer().split(" ", 2);
            endpoint = new Endpoint(
                    new InetSocketAddress(InetAddress.getLoopbackAddress(), Integer.parseInt(words[0])),
                    UUID.fromString(words[1]));
        }
        return endpoint;
    }

    String ask(String order) throws IOException {
        orders.println(order);
        return answer();
    }

    /** Asks until the answer is the one wanted, or the test's timeout interrupts. */
    void await(String order, String wanted) throws IOException, InterruptedException {
        for (String answer = ask(order); !answer.equals(wanted); answer = ask(order)) {
            if (Thread.interrupted()) {
                throw new InterruptedException(order + " is still " + answer);
            }
        }
    }

    /** Lets the worker close its engine, which fails if a batch is open, and returns its exit status. */
    int stop() throws InterruptedException {
        orders.close();
        return process.waitFor();
    }

    String log() throws IOException {
        return Files.readString(log);
    }

    private String answer() throws IOException {
        if (!answers.hasNextLine()) {
            throw new IOException("the worker ended: " + log());
        }
        return answers.nextLine();
    }
}
