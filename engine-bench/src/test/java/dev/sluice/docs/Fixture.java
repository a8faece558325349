package dev.sluice.docs;

import dev.sluice.Engine;
import dev.sluice.batch.Batch;
import dev.sluice.connector.Table;
import dev.sluice.dsl.Expressions;
import dev.sluice.dsl.PlanBuilder;
import dev.sluice.error.SluiceException;
import dev.sluice.exchange.OutputBuffers;
import dev.sluice.expression.WindowFrame;
import dev.sluice.flight.FlightExchangeServer;
import dev.sluice.formats.BatchWriter;
import dev.sluice.formats.OutputFormat;
import dev.sluice.formats.Parquet;
import dev.sluice.plan.PlanNode;
import dev.sluice.table.MemoryTable;
import dev.sluice.task.Task;
import dev.sluice.type.RowType;
import dev.sluice.type.Type;
import java.io.ByteArrayOutputStream;
import java.lang.annotation.Inherited;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.net.InetSocketAddress;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowReader;

/** The imports and variables that every fragment of the manual may use. A page that needs more has one of {@link Fixtures}. */
@Fixture.Imports(
        packagesOf = {
            Engine.class, Batch.class, Table.class, PlanBuilder.class, SluiceException.class, OutputBuffers.class,
            WindowFrame.class, FlightExchangeServer.class, Parquet.class, PlanNode.class, MemoryTable.class, Task.class,
            Type.class, VectorSchemaRoot.class, ArrowReader.class, InetSocketAddress.class, Charset.class, Path.class,
            Duration.class, List.class, TimeUnit.class
        },
        membersOf = {PlanBuilder.class, Expressions.class, WindowFrame.class, TimeUnit.class})
public abstract class Fixture implements AutoCloseable {
    private final Deque<Object> owned = new ArrayDeque<>();

    protected final Engine engine =
            own(Engine.builder().threads(2).memoryLimit(256 << 20).build());
    protected final MemoryTable sales = own(MemoryTable.ofRows(
            RowType.of("region", Type.VARCHAR, "qty", Type.INTEGER),
            List.of(List.of("east", 12), List.of("west", 30), List.of("east", 4), List.of("west", 11))));
    protected final PlanNode plan = PlanBuilder.scan(sales)
            .filter(Expressions.col("qty").gt(10))
            .aggregate(
                    List.of("region"), Expressions.sum(Expressions.col("qty")).as("sold"))
            .orderBy(Expressions.desc("sold"))
            .build();
    protected final Task task = own(engine.newTask(plan));

    /** Whole packages, and the static members of classes. Those of a page add to the ones above. */
    @Inherited
    @Retention(RetentionPolicy.RUNTIME)
    @interface Imports {
        Class<?>[] packagesOf() default {};

        Class<?>[] membersOf() default {};

        /** The manual's own programs, by name. */
        String[] membersOfPrograms() default {};
    }

    /** The page's fragments are only compiled. */
    @Retention(RetentionPolicy.RUNTIME)
    @interface NotRun {
        String because();
    }

    /** The fragment. */
    protected abstract Object run() throws Exception;

    /** Runs the fragment where its page says that it belongs. */
    void runInPlace() throws Exception {
        own(run());
    }

    /** Closes the value with this fixture, if it can be closed. */
    protected final <T> T own(T value) {
        if (value != null) {
            owned.push(value);
        }
        return value;
    }

    /** The rows of {@link #sales} as a file. */
    final byte[] salesAs(OutputFormat format) {
        ByteArrayOutputStream file = new ByteArrayOutputStream();
        try (Task rows = engine.newTask(PlanBuilder.scan(sales).build());
                BatchWriter writer = format.open(sales.rowType(), file, engine.memory())) {
            rows.forEach(writer::write);
            writer.finish();
        }
        return file.toByteArray();
    }

    /** A table without rows. */
    protected final MemoryTable table(RowType type) {
        return own(MemoryTable.ofRows(type, List.of()));
    }

    /** The engine comes last, and throws if the fragment left a batch open. */
    @Override
    public final void close() throws Exception {
        for (Object value : owned) {
            close(value);
        }
    }

    static void close(Object value) throws Exception {
        if (value instanceof AutoCloseable resource) {
            resource.close();
        }
    }
}
