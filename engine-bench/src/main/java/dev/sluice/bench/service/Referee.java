package dev.sluice.bench.service;

import dev.sluice.bench.service.Sales.Question;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;

/**
 * Refreshes the service's table with each edition in turn, and judges answers: one must come whole from an edition that the
 * table may have had between the request and the answer's first byte. Thread-safe.
 */
final class Referee {
    private static final int MAX_PRINTED_PROBLEMS = 10;

    /** A request that has been answered with {@code status}, while the table had one of these versions. */
    record Reply(Question question, int status, int oldest, int newest) {}

    private final Sales sales;
    private final AtomicInteger refreshesBegun = new AtomicInteger();
    private final AtomicInteger refreshesDone = new AtomicInteger();
    private final Queue<String> problems = new ConcurrentLinkedQueue<>();

    Referee(Sales sales) {
        this.sales = sales;
    }

    synchronized void refresh(Connection connection) throws IOException {
        byte[] file = sales.file(refreshesBegun.incrementAndGet() % 2);
        connection.put("/sales", file, file.length);
        int status = connection.readStatus();
        connection.readBody(OutputStream.nullOutputStream());
        require(status == 200, "a refresh got " + status);
        refreshesDone.incrementAndGet();
    }

    /** Leaves the body unread. */
    Reply ask(Connection connection, Question question) throws IOException {
        int oldest = refreshesDone.get();
        connection.get(question.target());
        int status = connection.readStatus();
        return new Reply(question, status, oldest, refreshesBegun.get());
    }

    void judge(Reply reply, Fingerprint body) {
        Question question = reply.question();
        boolean right = reply.status() == 200
                && IntStream.rangeClosed(reply.oldest(), reply.newest())
                        .limit(2)
                        .anyMatch(
                                version -> question.answer().apply(version % 2).matches(body, question.ordered()));
        require(right, "wrong answer to " + question.target() + ": " + reply.status() + " with " + body);
    }

    void require(boolean condition, String problem) {
        if (!condition) {
            problems.add(problem);
        }
    }

    /** Prints the verdict, and returns the exit code. */
    int conclude(PrintWriter out) {
        out.println(problems.isEmpty() ? "Passed" : "FAILED, problems: " + problems.size());
        problems.stream().limit(MAX_PRINTED_PROBLEMS).forEach(problem -> out.println("  " + problem));
        out.flush();
        return problems.isEmpty() ? 0 : 1;
    }
}
