package dev.sluice.flight;

import static dev.sluice.error.ErrorCode.EXCHANGE_FAILED;
import static dev.sluice.error.ErrorCode.MALFORMED_VECTOR;
import static dev.sluice.flight.Wire.NUMBERS;
import static dev.sluice.flight.Wire.failure;
import static dev.sluice.flight.Wire.numbers;
import static dev.sluice.flight.Wire.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.flatbuffers.FlatBufferBuilder;
import com.google.protobuf.ByteString;
import dev.sluice.batch.Batch;
import dev.sluice.exchange.PageRequest;
import dev.sluice.exchange.Pages;
import dev.sluice.type.RowType;
import dev.sluice.type.Type;
import io.grpc.InsecureChannelCredentials;
import io.grpc.ManagedChannel;
import io.grpc.Status;
import io.grpc.netty.NettyChannelBuilder;
import io.grpc.stub.StreamObserver;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import org.apache.arrow.flatbuf.Field;
import org.apache.arrow.flatbuf.MessageHeader;
import org.apache.arrow.flatbuf.Schema;
import org.apache.arrow.flatbuf.Struct_;
import org.apache.arrow.flight.impl.Flight;
import org.apache.arrow.flight.impl.Flight.FlightData;
import org.apache.arrow.flight.impl.FlightServiceGrpc;
import org.apache.arrow.memory.AllocationListener;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.ipc.message.IpcOption;
import org.apache.arrow.vector.ipc.message.MessageSerializer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Answers that are cut short or wrong, and requests that are. */
class BadInputTest {
    private static final FlightData SCHEMA = PageEncoder.schema(NUMBERS);
    private static final FlightData LAST = new Ending(0, true).toMessage();

    @RegisterExtension
    final Wire wire = new Wire();

    private final ScriptedServer server = wire.keep(new ScriptedServer());
    private final FlightExchangeClient client = wire.client(server.client());

    BadInputTest() throws IOException {}

    @Test
    void anAnswerThatIsCutIsResumedAfterItsLastWholePage() {
        server.answer(BadInputTest::cut);
        server.answer(BadInputTest::cut, SCHEMA);
        server.answer(BadInputTest::cut, SCHEMA, page(0, 10));
        server.answer(SCHEMA, page(10, 20), LAST);

        assertThat(wire.consumer(client, NUMBERS).toRows()).isEqualTo(rows(0, 20));
        assertThat(server.tickets)
                .extracting(ticket -> ticket.request().firstPage())
                .containsExactly(0L, 0L, 0L, 1L);
        assertThat(server.tickets).extracting(Ticket::waitMillis).containsExactly(900_000, 0, 0, 900_000);
    }

    @Test
    void anAnswerThatHangsIsAskedForAgain() {
        server.answer(neverEnded -> {}, SCHEMA);
        server.answer(SCHEMA, page(0, 10), LAST);

        try (Pages pages = wire.fetch(wire.restlessClient(server.client()), 0).join()) {
            assertThat(pages.batches()).flatMap(Batch::toRows).isEqualTo(rows(0, 10));
        }
    }

    @Test
    void anAnswerOfTheWrongShapeIsNoEndOfData() {
        assertMalformed("no ending");
        assertMalformed("no ending", SCHEMA, page(0, 10));
        assertMalformed("after its ending", SCHEMA, LAST, page(0, 10));
        assertMalformed("not a schema followed by pages", page(0, 10), LAST);
        assertMalformed("not a schema followed by pages", SCHEMA, SCHEMA, LAST);
        assertMalformed("neither a page nor an ending", FlightData.getDefaultInstance());
        assertMalformed("ending is invalid", new Ending(-1, false).toMessage());
        assertMalformed("ending is invalid", new Ending(1, true).toMessage());
        assertMalformed("row count", SCHEMA, page(0, 0), LAST);
        assertMalformed(
                "outside its page",
                SCHEMA,
                page(0, 10).toBuilder().clearDataBody().build(),
                LAST);
        assertMalformed("more parts", PageEncoder.schema(RowType.EMPTY), page(0, 10), LAST);
        assertMalformed("fewer columns", PageEncoder.schema(NUMBERS.and("m", Type.BIGINT)), page(0, 10), LAST);
        FlightData large = page(0, 100_000);
        assertMalformed("more pages than", SCHEMA, large, large, large, LAST);
    }

    @Test
    void aSchemaThatUnfoldsWithoutEndIsRefused() {
        assertMalformed("repeats itself", sharedFields(60, 2));
        assertMalformed("too deep", sharedFields(10_000, 1));
    }

    @Test
    void aPagePastTheLimitIsNotRead() {
        server.answer(SCHEMA, page(0, 1000), LAST);

        assertThat(failure(wire.fetch(wire.client(server.client().maxPageBytes(1024)), 0)))
                .hasMessageContaining("exceeds maximum size 1024");
    }

    @Test
    void valuesAreChecked() {
        RowType type = RowType.of("s", Type.VARCHAR);
        server.answer(
                PageEncoder.schema(type), page(RowType.of("s", Type.BINARY), List.of(List.of(new byte[] {-1}))), LAST);

        assertThat(failure(wire.fetch(client, 0)).code()).isEqualTo(MALFORMED_VECTOR);
    }

    @Test
    void damagedPagesAreReadableOrRefusedAndAllocateLittle() {
        FlightData schema = PageEncoder.schema(EveryType.TYPE);
        FlightData page = page(EveryType.TYPE, EveryType.rows(5));
        Random random = new Random(1);
        int rounds = Integer.getInteger("rounds", 1500);
        int refused = 0;
        try (BufferAllocator allocator = new RootAllocator(AllocationListener.NOOP, Long.MAX_VALUE, size -> size)) {
            for (int round = 0; round < rounds; round++) {
                FlightData.Builder first = schema.toBuilder();
                FlightData.Builder second = page.toBuilder();
                switch (round % 3) {
                    case 0 -> first.setDataHeader(damaged(schema.getDataHeader(), random));
                    case 1 -> second.setDataHeader(damaged(page.getDataHeader(), random));
                    default -> second.setDataBody(damaged(page.getDataBody(), random));
                }
                Batch batch;
                try {
                    batch = new PageDecoder(first.build(), allocator).page(second.build(), wire.consumers.memory());
                } catch (RuntimeException e) {
                    refused++;
                    continue;
                }
                try (batch) {
                    assertThat(batch.toRows()).hasSize(5);
                }
            }
            assertThat(allocator.getPeakMemoryAllocation()).isLessThan(2L * page.getSerializedSize());
        }
        assertThat(refused).isBetween(rounds / 4, rounds * 9 / 10);
    }

    @Test
    void badRequestsAreRefusedAndHarmNoOther() {
        FlightExchangeServer real = wire.server();
        wire.produce(numbers(10).partitionedOutput(1));
        ManagedChannel channel = NettyChannelBuilder.forAddress(real.address(), InsecureChannelCredentials.create())
                .build();
        wire.keep(channel::shutdownNow);
        var stub = FlightServiceGrpc.newBlockingStub(channel);
        ByteString good = new Ticket(real.id(), PageRequest.of("p", 0, 0, 0), 0, 1024)
                .toMessage()
                .getTicket();
        Consumer<ByteString> get = bytes ->
                stub.doGet(Flight.Ticket.newBuilder().setTicket(bytes).build()).next();

        for (int length = 0; length < good.size() - 1; length++) {
            ByteString cut = good.substring(0, length);
            assertThatThrownBy(() -> get.accept(cut)).hasMessageContaining("INVALID_ARGUMENT");
        }
        assertThatThrownBy(() -> get.accept(with(good, 0, 2))).hasMessageContaining("version");
        assertThatThrownBy(() -> get.accept(with(good, 1, -1))).hasMessageContaining("negative");
        assertThatThrownBy(() -> get.accept(with(good, good.size() - 1, -1))).hasMessageContaining("no destination");
        assertThatThrownBy(() -> get.accept(good.concat(ByteString.copyFrom(new byte[2000]))))
                .hasMessageContaining("LIMIT_EXCEEDED");
        assertThatThrownBy(() -> get.accept(ByteString.copyFrom(new byte[5000])))
                .hasMessageContaining("RESOURCE_EXHAUSTED");
        assertThatThrownBy(
                        () -> stub.doAction(Flight.Action.getDefaultInstance()).next())
                .hasMessageContaining("the only action");
        assertThatThrownBy(() ->
                        stub.listFlights(Flight.Criteria.getDefaultInstance()).next())
                .hasMessageContaining("UNIMPLEMENTED");
        assertThat(wire.consumer(wire.client(real), NUMBERS).toRows()).isEqualTo(rows(0, 10));
    }

    private static void cut(StreamObserver<FlightData> out) {
        out.onError(Status.UNAVAILABLE.asException());
    }

    private void assertMalformed(String fault, FlightData... messages) {
        server.answer(messages);
        var error = failure(wire.fetch(client, 0));
        assertThat(error.code()).isEqualTo(EXCHANGE_FAILED);
        assertThat(error).hasMessageContaining(fault);
    }

    private FlightData page(int from, int end) {
        return page(NUMBERS, rows(from, end));
    }

    private FlightData page(RowType type, List<List<Object>> rows) {
        try (Batch batch = Batch.ofRows(wire.producers.memory(), type, rows)) {
            return PageEncoder.page(batch, Integer.MAX_VALUE);
        }
    }

    private static ByteString damaged(ByteString bytes, Random random) {
        int[] values = {0, 1, 0x7F, 0x80, 0xFF, random.nextInt()};
        ByteString once = with(bytes, random.nextInt(bytes.size()), values[random.nextInt(values.length)]);
        return random.nextBoolean() ? once : damaged(once, random);
    }

    private static ByteString with(ByteString bytes, int index, int value) {
        byte[] copy = bytes.toByteArray();
        copy[index] = (byte) value;
        return ByteString.copyFrom(copy);
    }

    /** Structs whose children are all one and the same struct, level after level. */
    private static FlightData sharedFields(int depth, int children) {
        FlatBufferBuilder builder = new FlatBufferBuilder();
        int name = builder.createString("f");
        Struct_.startStruct_(builder);
        int type = Struct_.endStruct_(builder);
        int[] fields = {};
        for (int level = 0; level < depth; level++) {
            int below = Field.createChildrenVector(builder, fields);
            fields = new int[children];
            Arrays.fill(
                    fields,
                    Field.createField(builder, name, true, org.apache.arrow.flatbuf.Type.Struct_, type, 0, below, 0));
        }
        int schema = Schema.createSchema(builder, (short) 0, Schema.createFieldsVector(builder, fields), 0, 0);
        return FlightData.newBuilder()
                .setDataHeader(ByteString.copyFrom(MessageSerializer.serializeMessage(
                        builder, MessageHeader.Schema, schema, 0, IpcOption.DEFAULT)))
                .build();
    }
}
