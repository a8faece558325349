package dev.sluice.docs;

import static dev.sluice.dsl.PlanBuilder.scan;
import static dev.sluice.type.Type.DATE;
import static dev.sluice.type.Type.DOUBLE;
import static dev.sluice.type.Type.INTEGER;
import static dev.sluice.type.Type.VARCHAR;

import dev.sluice.Engine;
import dev.sluice.batch.Batch;
import dev.sluice.batch.Column;
import dev.sluice.connector.Split;
import dev.sluice.connector.Table;
import dev.sluice.connector.TableSnapshot;
import dev.sluice.dsl.PlanBuilder;
import dev.sluice.exchange.OutputBuffers;
import dev.sluice.formats.FileSet;
import dev.sluice.formats.ParquetFooter;
import dev.sluice.formats.RangeReader;
import dev.sluice.internal.function.kernel.Family;
import dev.sluice.internal.testing.Sweep;
import dev.sluice.plan.PlanNode;
import dev.sluice.task.Task;
import dev.sluice.testing.PlanAssert;
import dev.sluice.type.RowType;
import dev.sluice.type.Type;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Flow;
import java.util.function.Supplier;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.TrustManagerFactory;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The variables that each page's fragments take for granted. A class has the name of its page. */
@SuppressWarnings("HidingField") // A page may mean another table by "sales", or another task by "task".
public final class Fixtures {
    private static final RowType SALES = RowType.of("region", VARCHAR, "city", VARCHAR, "day", DATE)
            .and(RowType.of("qty", INTEGER, "price", DOUBLE, "discount", DOUBLE));

    private Fixtures() {}

    static Class<? extends Fixture> of(Page page) {
        String name = page.toString().replaceAll("-|\\.md", "");
        return Arrays.stream(Fixtures.class.getClasses())
                .filter(type -> type.getSimpleName().equalsIgnoreCase(name))
                .<Class<? extends Fixture>>map(type -> type.asSubclass(Fixture.class))
                .findFirst()
                .orElse(Fixture.class);
    }

    public abstract static class Aggregation extends Fixture {
        protected final Table sales = table(SALES);
        protected final List<String> keys = List.of("region");
    }

    public abstract static class ArrowFiles extends InFolder {
        protected ArrowFiles() throws IOException {
            write("trips.arrow", dev.sluice.formats.ArrowFiles.fileFormat());
        }
    }

    public abstract static class Batches extends InTable {
        protected final RowType type = RowType.of("price", Type.decimal(12, 2), "region", VARCHAR);
        protected final Column regionNames = own(Column.constant(engine.memory(), VARCHAR, "east", 1));
        protected final long[] cents = {3990, 0};
        protected final boolean[] nulls = {false, true};
        protected final int[] codes = {0, 0};
        protected final int count = 2;
    }

    @Fixture.Imports(packagesOf = Sweep.class)
    public abstract static class Contributing extends Fixture {}

    public abstract static class Control extends InTable {
        /** Without a task, which a shutdown would wait for. */
        protected final Engine engine = own(Engine.create());

        protected final Client client = page -> new CompletableFuture<>();
        protected final int page = 0;
        protected final InputStream stream = InputStream.nullInputStream();
        protected final byte[] buffer = new byte[1];
        protected CompletableFuture<ByteBuffer> request;

        public interface Client {
            CompletableFuture<ByteBuffer> fetchAsync(int page);
        }
    }

    public abstract static class Csv extends InFolder {
        protected Csv() throws IOException {
            java.nio.file.Files.writeString(folder.resolve("sales.csv"), "day,price\n01/02/2024,39.90\n");
        }
    }

    public abstract static class Embedding extends Fixture {
        protected final Logger log = LoggerFactory.getLogger(Embedding.class);
        protected final Response response = new Response();

        public static final class Response {
            public void write(Batch batch) {}

            public void fail(int status) {
                throw new AssertionError(status);
            }
        }
    }

    public abstract static class Exchanges extends Fixture {
        protected final Table table = sales;
    }

    @Fixture.Imports(packagesOf = Family.class)
    public abstract static class Expressions extends Fixture {
        protected final Table sales = table(SALES);
        protected final Family family = new Family("Examples");
    }

    public abstract static class Files extends InFolder {
        private final byte[] file = salesAs(dev.sluice.formats.Parquet.format());
        protected final long size = file.length;
        protected final String bucket = "reports";
        protected final Storage client = (bucket, name, offset, length) -> range(file, offset, length);

        protected Files() throws IOException {
            write("orders.parquet", dev.sluice.formats.Parquet.format());
            write("events/part-0.parquet", dev.sluice.formats.Parquet.format());
            write("logs/monday.csv", dev.sluice.formats.Csv.format());
        }

        public interface Storage {
            CompletableFuture<ByteBuffer> getRange(String bucket, String name, long offset, int length);
        }
    }

    public abstract static class Joins extends Fixture {
        protected final Table orders = table(integers("id", "o_custkey", "price", "day"));
        protected final Table customers = table(integers("c_custkey"));
        protected final Table lines = table(integers("part", "supplier"));
        protected final Table stock = lines;
        protected final Table returns = table(integers("order_id", "refund"));
        protected final Table parts = table(integers("id"));
        protected final Table recalls = table(integers("part_id"));
        protected final PlanBuilder averagePrice = scan(table(integers("average")));
        protected final Table sortedOrders = orders;
        protected final Table sortedPayments = returns;
    }

    public abstract static class Observing extends Fixture {
        protected final List<Number> registry = new ArrayList<>();

        /** Has the shape of Micrometer's, which is no dependency of the project. */
        public record Gauge(String name, Supplier<Number> value) {
            public static Gauge builder(String name, Supplier<Number> value) {
                return new Gauge(name, value);
            }

            public void register(List<Number> registry) {
                registry.add(value.get());
            }
        }
    }

    public abstract static class Parquet extends InTable {
        private final byte[] file = salesAs(dev.sluice.formats.Parquet.format());
        protected final String name = "sales.parquet";
        protected final long size = file.length;
        protected final RangeReader reader = (name, offset, length) -> range(file, offset, length);
        protected final ParquetFooter footer =
                ParquetFooter.read(new FileSet.Entry(name, size), reader).join();
        protected final long offset = 0;
        protected final long length = size;
    }

    public abstract static class Readme extends Fixture {
        protected final VectorSchemaRoot root = own(own(Batch.ofRows(
                        engine.memory(),
                        RowType.of("region", VARCHAR, "qty", INTEGER, "price", DOUBLE),
                        List.of(List.of("east", 12, 2.5))))
                .toArrow());
    }

    public abstract static class Results extends Fixture {
        protected final BufferAllocator allocator = own(new RootAllocator());
        protected final Executor eventLoop = Runnable::run;
        protected final Connection connection = bytes -> CompletableFuture.completedFuture(null);
        protected final Flow.Subscriber<Batch> subscriber = new Flow.Subscriber<>() {
            @Override
            public void onSubscribe(Flow.Subscription subscription) {
                subscription.cancel();
            }

            @Override
            public void onNext(Batch batch) {}

            @Override
            public void onError(Throwable error) {}

            @Override
            public void onComplete() {}
        };

        public interface Connection {
            CompletableFuture<Void> write(String text);
        }

        protected static String encode(Batch batch) {
            return batch.toString();
        }
    }

    @Fixture.NotRun(because = "it names another machine")
    public abstract static class ScalingOut extends Fixture {
        protected OutputBuffers buffers;
        protected KeyManagerFactory keyManagerFactory;
        protected TrustManagerFactory trustManagerFactory;
        protected String secret;
        protected UUID serverId;
    }

    public abstract static class Sorting extends Fixture {
        protected final Table sales = table(SALES.and("revenue", DOUBLE));
    }

    public abstract static class Splits extends Fixture {
        private final Table table = new Table() {
            @Override
            public RowType rowType() {
                return integers("id");
            }

            @Override
            public TableSnapshot snapshot() {
                return (split, scan) -> () -> null;
            }
        };
        protected final PlanNode plan =
                scan(table, "orders").join(scan(table, "lines"), "id", "id").build();
        protected final Task task = own(engine.newTask(scan(table, "orders").build()));
        protected final Split split = Split.WHOLE_TABLE;
        protected final long sequenceId = 1;

        protected static void consume(Batch batch) {
            batch.close();
        }
    }

    @Fixture.Imports(
            packagesOf = PlanAssert.class,
            membersOf = PlanAssert.class,
            membersOfPrograms = {"Holding", "OpenHours"})
    public abstract static class Testing extends Fixture {
        protected final RowType type = integers("id");
        protected final List<List<?>> rows = List.of(List.of(1), List.of(2), List.of(3));
    }

    public abstract static class Windows extends Fixture {
        protected final Table sales = table(SALES);
    }

    private static CompletableFuture<ByteBuffer> range(byte[] file, long offset, int length) {
        return CompletableFuture.completedFuture(
                ByteBuffer.wrap(file, (int) offset, length).slice());
    }

    private static RowType integers(String... names) {
        return RowType.of(List.of(names), Collections.nCopies(names.length, INTEGER));
    }
}
