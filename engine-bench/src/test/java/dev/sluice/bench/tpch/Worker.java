package dev.sluice.bench.tpch;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.Engine;
import dev.sluice.bench.data.LoadedTables;
import dev.sluice.bench.data.Source;
import dev.sluice.exchange.OutputBuffers;
import dev.sluice.exchange.RemoteSplit;
import dev.sluice.flight.FlightExchangeClient;
import dev.sluice.flight.FlightExchangeServer;
import dev.sluice.plan.PlanFragment;
import dev.sluice.task.Task;
import dev.sluice.task.TaskOptions;
import java.io.IOException;
import java.math.BigDecimal;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.Scanner;
import java.util.UUID;

/** A worker process. It takes orders from its standard input, answers each with a line, and ends when the input does. */
final class Worker {
    private final Engine engine = Engine.builder().threads(2).build();
    private final OutputBuffers buffers = OutputBuffers.create();
    private final List<Task> tasks = new ArrayList<>();
    private final List<FlightExchangeClient> peers = new ArrayList<>();
    private final Scanner orders = new Scanner(System.in, UTF_8);
    private final int index = orders.nextInt();
    private final String token = orders.next();

    private Worker() {}

    public static void main(String[] arguments) throws IOException, InterruptedException {
        new Worker().serve();
    }

    static LoadedTables tables() throws IOException, InterruptedException {
        BigDecimal scale = new BigDecimal("0.01");
        return new LoadedTables(TpchGenerator.dataSet(scale), Source.PARQUET);
    }

    private void serve() throws IOException, InterruptedException {
        try (LoadedTables tables = tables();
                engine;
                buffers;
                FlightExchangeServer server =
                        FlightExchangeServer.builder(buffers).token(token).start()) {
            System.out.println(server.address().getPort() + " " + server.id());
            while (orders.hasNext()) {
                System.out.println(
                        switch (orders.next()) {
                            case "plan" -> plan(orders.next(), new Stages(orders.nextInt(), tables, index));
                            case "start" -> start();
                            case "await" -> awaitTasks();
                            case "close" -> closeTasks();
                            case "fetches" -> server.openFetches();
                            case "bytes" -> engine.memory().usedBytes();
                            default -> throw new IllegalArgumentException("unknown order");
                        });
            }
        }
    }

    /** The order goes on with the port and id of each worker, this one included. */
    private int plan(String run, Stages stages) {
        closeTasks();
        while (peers.size() < Stages.WORKERS) {
            InetSocketAddress address = new InetSocketAddress(InetAddress.getLoopbackAddress(), orders.nextInt());
            peers.add(FlightExchangeClient.builder(address, UUID.fromString(orders.next()))
                    .token(token)
                    .build());
        }
        TaskOptions smallPages = TaskOptions.builder().batchRows(256).build();
        for (Stages.Stage stage : stages.all) {
            Task task = buffers.newTask(
                    engine, run + stage.name(), PlanFragment.of(stage.plan().build()), smallPages);
            tasks.add(task);
            for (String input : stage.inputs()) {
                peers.forEach(peer -> task.addSplit(input, RemoteSplit.of(peer, run + input, index)));
                task.noMoreSplits(input);
            }
        }
        return tasks.size();
    }

    private int start() {
        tasks.forEach(task -> task.start(2));
        return tasks.size();
    }

    private Object awaitTasks() {
        return tasks.stream().map(task -> task.completion().join()).distinct().toList();
    }

    private String closeTasks() {
        tasks.forEach(Task::close);
        tasks.clear();
        peers.forEach(FlightExchangeClient::close);
        peers.clear();
        return "closed";
    }
}
