package dev.sluice.bench.tpch;

import static dev.sluice.bench.tpch.GeneratorAnswersTest.assertAnswer;
import static dev.sluice.error.ErrorCode.EXCHANGE_FAILED;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.sluice.Engine;
import dev.sluice.bench.data.LoadedTables;
import dev.sluice.bench.tpch.WorkerProcess.Endpoint;
import dev.sluice.error.SluiceException;
import dev.sluice.exchange.PageRequest;
import dev.sluice.exchange.Pages;
import dev.sluice.exchange.RemoteSplit;
import dev.sluice.flight.FlightExchangeClient;
import dev.sluice.task.Results;
import dev.sluice.task.Task;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.ExecutionException;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Three worker JVMs that exchange rows through Flight, and this one as their coordinator. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class FlightClusterTest {
    private static final String TOKEN = UUID.randomUUID().toString();
    private static final List<WorkerProcess> workers = new ArrayList<>();
    private static final List<Endpoint> endpoints = new ArrayList<>();
    private static LoadedTables tables;

    private final Engine engine = Engine.builder().threads(2).build();
    private final ArrayDeque<AutoCloseable> opened = new ArrayDeque<>();
    private final String run = UUID.randomUUID() + "/";

    @BeforeAll
    static void startWorkers(@TempDir Path logs) throws IOException, InterruptedException {
        tables = Worker.tables();
        // Makes the files before three processes race to.
        List.of("customer", "orders", "lineitem").forEach(tables::scan);
        for (int index = 0; index < Stages.WORKERS; index++) {
            workers.add(new WorkerProcess(index, TOKEN, logs));
        }
        for (WorkerProcess worker : workers) {
            endpoints.add(worker.endpoint());
        }
    }

    @AfterAll
    static void stopWorkers() throws InterruptedException {
        for (WorkerProcess worker : workers) {
            worker.process.destroyForcibly().waitFor();
        }
        tables.close();
    }

    @AfterEach
    void close() throws Exception {
        closeOpened();
        assertThat(engine.memory().usedBytes()).isZero();
        engine.close();
    }

    @ParameterizedTest
    @ValueSource(ints = {3, 18})
    void aQueryGivesTheAnswer(int query) throws Exception {
        runToItsEnd(query, endpoints);
    }

    @ParameterizedTest
    @ValueSource(ints = {3, 18})
    void aQueryGivesTheAnswerWhileConnectionsAreCutAtRandom(int query) throws Exception {
        List<CuttingProxy> proxies = new ArrayList<>();
        List<Endpoint> routes = new ArrayList<>();
        for (Endpoint endpoint : endpoints) {
            CuttingProxy proxy = keep(new CuttingProxy(endpoint.address(), 60_000, query + routes.size()));
            proxies.add(proxy);
            routes.add(new Endpoint(proxy.address(), endpoint.id()));
        }

        runToItsEnd(query, routes);

        assertThat(proxies).allSatisfy(proxy -> assertThat(proxy.cuts()).isGreaterThan(3));
    }

    /** A slow machine only needs a longer timeout. A client that keeps the silent connection is never answered. */
    @Test
    void aConnectionThatGoesSilentIsReplaced() throws Exception {
        for (Duration timeout = Duration.ofSeconds(1); ; timeout = timeout.multipliedBy(2)) {
            try (Pages answer = fetchAfterSilence(timeout)) {
                assertThat(answer.isLast()).isFalse();
                return;
            } catch (ExecutionException e) {
                assertThat(e).hasMessageContaining("gave no answer");
            }
        }
    }

    @Test
    void aWrongTokenGetsNothingAndTheQueryGoesOn() throws Exception {
        plan(3, endpoints);
        start(workers);

        try (Task stranger = merge(3, endpoints, "not-" + TOKEN)) {
            assertThatThrownBy(stranger::next).hasMessageContaining("UNAUTHENTICATED");
        }
        closeOpened();

        assertAnswer(3, merge(3, endpoints, TOKEN).toRows());
        assertNothingIsLeftIn(workers);
    }

    @Test
    @Order(Integer.MAX_VALUE)
    void killingAWorkerFailsTheQueryAndLeavesNothingInTheOthers() throws Exception {
        WorkerProcess victim = workers.get(2);
        List<WorkerProcess> survivors = workers.subList(0, 2);
        plan(18, endpoints);
        // The victim's tasks never start, so the query is under way and waits for it.
        start(survivors);
        Results results = merge(18, endpoints, TOKEN).start(1);
        while (Integer.parseInt(victim.ask("fetches")) < 3) {
            Thread.onSpinWait();
        }

        long killedAt = System.nanoTime();
        victim.process.destroyForcibly();
        SluiceException error = catchThrowableOfType(SluiceException.class, results::toRows);
        System.out.println("From the kill to the failure: " + (System.nanoTime() - killedAt) / 1_000_000 + " ms");

        assertThat(error.code()).isEqualTo(EXCHANGE_FAILED);
        assertThat(error).hasMessageContaining(":" + endpoints.get(2).address().getPort() + " is gone");
        assertNothingIsLeftIn(survivors);
        for (WorkerProcess survivor : survivors) {
            assertThat(survivor.stop()).as(survivor.log()).isZero();
            assertThat(survivor.log()).doesNotContain(TOKEN);
        }
    }

    private Pages fetchAfterSilence(Duration timeout) throws IOException, InterruptedException, ExecutionException {
        Endpoint server = endpoints.get(0);
        CuttingProxy proxy = keep(new CuttingProxy(server.address(), Integer.MAX_VALUE, 1));
        FlightExchangeClient client = keep(FlightExchangeClient.builder(proxy.address(), server.id())
                .token(TOKEN)
                .timeout(timeout)
                .build());
        PageRequest request = PageRequest.of(run, 0, 0, 0);
        client.fetch(request, engine.memory()).get().close();
        proxy.silence();
        return client.fetch(request, engine.memory()).get();
    }

    private void runToItsEnd(int query, List<Endpoint> routes) throws Exception {
        plan(query, routes);
        start(workers);

        assertAnswer(query, merge(query, routes, TOKEN).toRows());

        for (WorkerProcess worker : workers) {
            assertThat(worker.ask("await")).isEqualTo("[FINISHED]");
        }
        assertNothingIsLeftIn(workers);
    }

    private void plan(int query, List<Endpoint> routes) throws IOException {
        String peers = routes.stream().map(Endpoint::toString).collect(joining(" "));
        for (WorkerProcess worker : workers) {
            worker.ask("plan " + run + " " + query + " " + peers);
        }
    }

    private static void start(List<WorkerProcess> some) throws IOException {
        for (WorkerProcess worker : some) {
            worker.ask("start");
        }
    }

    private Task merge(int query, List<Endpoint> routes, String token) {
        Task task = engine.newTask(new Stages(query, tables, 0).merge.build());
        for (Endpoint route : routes) {
            FlightExchangeClient client = keep(FlightExchangeClient.builder(route.address(), route.id())
                    .token(token)
                    .build());
            task.addSplit(Stages.TOP, RemoteSplit.of(client, run + Stages.TOP, 0));
        }
        task.noMoreSplits(Stages.TOP);
        return keep(task);
    }

    private static void assertNothingIsLeftIn(List<WorkerProcess> some) throws IOException, InterruptedException {
        for (WorkerProcess worker : some) {
            worker.ask("close");
        }
        for (WorkerProcess worker : some) {
            worker.await("fetches", "0");
            worker.await("bytes", "0");
        }
    }

    private void closeOpened() throws Exception {
        while (!opened.isEmpty()) {
            opened.pop().close();
        }
    }

    private <T extends AutoCloseable> T keep(T resource) {
        opened.push(resource);
        return resource;
    }
}
