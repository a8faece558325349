package dev.sluice.example;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import com.sun.net.httpserver.HttpServer;
import dev.sluice.Engine;
import dev.sluice.dsl.PlanBuilder;
import dev.sluice.error.SluiceException;
import dev.sluice.table.MemoryTable;
import dev.sluice.task.Task;
import dev.sluice.task.TaskState;
import dev.sluice.type.RowType;
import dev.sluice.type.Type;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Writer;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class ResponseTest {
    private static final RowType TYPE = RowType.of("name", Type.VARCHAR);

    private final Engine engine = Engine.create();
    private final MemoryTable table = MemoryTable.ofRows(TYPE, List.of());

    /** It waits for splits that nobody adds. */
    private final PlanBuilder endless = PlanBuilder.scan(table, "splits");

    private HttpServer server;

    @AfterEach
    void nothingIsLeft() {
        server.stop(0);
        table.close();
        engine.close();
    }

    @Test
    void aClientThatLeavesBeforeTheFirstRowCancelsItsQuery() throws IOException {
        Task task = serve(endless);

        try (Socket client =
                new Socket(InetAddress.getLoopbackAddress(), server.getAddress().getPort())) {
            client.getOutputStream().write("GET / HTTP/1.1\r\n\r\n".getBytes(UTF_8));
        }

        assertThat(task.completion().join()).isEqualTo(TaskState.CANCELED);
    }

    @Test
    void aFailureAfterSomeRowsBreaksTheConnection() throws IOException {
        Task task = serve(PlanBuilder.values(TYPE, List.of(List.of("first"))).unionAll(endless));
        URI uri = URI.create("http://127.0.0.1:" + server.getAddress().getPort());

        try (BufferedReader body =
                new BufferedReader(new InputStreamReader(uri.toURL().openStream(), UTF_8))) {
            assertThat(body.lines().filter(line -> !line.isEmpty()).limit(2)).containsExactly("name", "first");

            task.abort(new IOException("the disk is gone"));

            assertThatIOException().isThrownBy(() -> body.transferTo(Writer.nullWriter()));
        }
    }

    private Task serve(PlanBuilder plan) throws IOException {
        Task task = engine.newTask(plan.build());
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", exchange -> {
            Response response = new Response(exchange);
            try (task) {
                response.sendRows(task.start(2), engine.memory());
            } catch (SluiceException e) {
                response.sendError(500, e.code().name());
            }
        });
        server.start();
        return task;
    }
}
