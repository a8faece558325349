package dev.sluice.bench.service;

import dev.sluice.bench.memory.Clients;
import dev.sluice.bench.service.Referee.Reply;
import dev.sluice.bench.service.Sales.Question;
import java.io.EOFException;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.AtomicInteger;

/** A shuffled mix of requests, which some clients work through as fast as they are answered. */
final class Traffic {
    private static final String LEAST_MEMORY = "memory_mb=4";

    /** The shares add up to 1,000, and those that hang up to 100. */
    private enum Kind {
        CUSTOMER(600),
        REFERRERS(170),
        EXPORT(90),
        SORT(4),
        REFRESH(1),
        BAD_INPUT(25),
        SHORT_DEADLINE(10),
        HANG_UP_IN_EXPORT(70),
        HANG_UP_BEFORE_SORTED(5),
        HANG_UP_BEFORE_CUSTOMER(20),
        HANG_UP_IN_UPLOAD(5);

        private final int perThousand;

        Kind(int perThousand) {
            this.perThousand = perThousand;
        }
    }

    private final Sales sales;
    private final Referee referee;
    private final Map<String, Integer> outcomes = new ConcurrentSkipListMap<>();

    Traffic(Sales sales, Referee referee) {
        this.sales = sales;
        this.referee = referee;
    }

    /** Returns how many requests ended in each way. */
    Map<String, Integer> run(ServiceProcess service, int requests, int clients) {
        List<Kind> thousand = new ArrayList<>();
        for (Kind kind : Kind.values()) {
            thousand.addAll(Collections.nCopies(kind.perThousand, kind));
        }
        Collections.shuffle(thousand, new Random(1));
        AtomicInteger sent = new AtomicInteger();
        Clients.runTogether(clients, client -> {
            Random random = new Random(client);
            try (Connection connection = service.connect()) {
                for (int next = sent.getAndIncrement(); next < requests; next = sent.getAndIncrement()) {
                    send(thousand.get(next % thousand.size()), connection, random);
                }
            }
        });
        return outcomes;
    }

    private void send(Kind kind, Connection connection, Random random) {
        int day = random.nextInt(Sales.DAYS);
        Question customer = sales.customer(random.nextInt(Sales.CUSTOMERS));
        Question sort = sales.ranking(day / 2, Sales.DAYS / 2).with(LEAST_MEMORY);
        String outcome = kind.name().toLowerCase(Locale.ROOT).replace('_', ' ');
        try {
            switch (kind) {
                case CUSTOMER -> check(connection, customer);
                case REFERRERS -> check(connection, sales.referrers(day, 1 + random.nextInt(30)));
                case EXPORT -> check(connection, sales.export(day, 1 + random.nextInt(10)));
                case SORT -> check(connection, sort);
                case REFRESH -> referee.refresh(connection);
                case BAD_INPUT -> expectRefusal(connection, customer.with("memory_mb=lots"));
                case SHORT_DEADLINE ->
                    outcome += race(connection, sales.export(day, 60).with("timeout_ms=" + (1 + random.nextInt(2000))));
                case HANG_UP_IN_EXPORT -> readTheStart(connection, 1 + random.nextInt(16));
                case HANG_UP_BEFORE_SORTED -> connection.get(sort.target());
                case HANG_UP_BEFORE_CUSTOMER -> connection.get(customer.target());
                case HANG_UP_IN_UPLOAD -> connection.put("/sales", sales.file(0), random.nextInt(sales.file(0).length));
            }
            if (kind.name().startsWith("HANG_UP")) {
                connection.close();
            }
        } catch (IOException e) {
            referee.require(false, outcome + ": " + e);
            connection.close();
        }
        outcomes.merge(outcome, 1, Integer::sum);
    }

    private void check(Connection connection, Question question) throws IOException {
        referee.judge(referee.ask(connection, question), connection.readBody(new Fingerprint()));
    }

    private void expectRefusal(Connection connection, Question question) throws IOException {
        int status = referee.ask(connection, question).status();
        connection.readBody(OutputStream.nullOutputStream());
        referee.require(status == 400, question.target() + " got " + status);
    }

    /** An answer that races its deadline may fail in plain sight. If it looks whole, it must be right. */
    private String race(Connection connection, Question question) throws IOException {
        Reply reply = referee.ask(connection, question);
        try {
            Fingerprint body = connection.readBody(new Fingerprint());
            if (reply.status() == 504) {
                return ", 504";
            }
            referee.judge(reply, body);
            return ", answered";
        } catch (EOFException brokenOff) {
            connection.close();
            return ", broken off";
        }
    }

    private void readTheStart(Connection connection, int chunks) throws IOException {
        int status = referee.ask(connection, sales.export(0, Sales.DAYS)).status();
        referee.require(status == 200, "an export got " + status);
        for (int read = 0; read < chunks && connection.readChunk(OutputStream.nullOutputStream()); read++) {}
    }
}
