package dev.sluice.internal.arrow;

import static dev.sluice.error.ErrorCode.MEMORY_LIMIT;
import static dev.sluice.error.ErrorCode.NUMERIC_OVERFLOW;
import static dev.sluice.type.Type.BIGINT;
import static dev.sluice.type.Type.BOOLEAN;
import static dev.sluice.type.Type.INTERVAL;
import static dev.sluice.type.Type.VARCHAR;
import static java.util.Arrays.asList;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.internal.memory.Pool;
import dev.sluice.internal.vector.Block;
import dev.sluice.internal.vector.FixedVector;
import dev.sluice.internal.vector.FlatVector;
import dev.sluice.internal.vector.HeapVectors;
import dev.sluice.internal.vector.Vector;
import dev.sluice.internal.vector.Vectors;
import dev.sluice.testing.Sample;
import dev.sluice.type.Interval;
import dev.sluice.type.RowType;
import dev.sluice.type.Type;
import java.util.Arrays;
import java.util.List;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorLoader;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.VectorUnloader;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;
import org.apache.arrow.vector.util.TransferPair;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class ArrowExportTest extends ArrowFixture {
    private Block block(Vector vector) {
        return keep(new Block(RowType.of("c", vector.type()), new Vector[] {vector}, vector.size()));
    }

    private Block block(Sample sample) {
        return block(Vectors.of(pool, sample.type(), sample.values()));
    }

    @ParameterizedTest
    @MethodSource("dev.sluice.testing.Sample#all")
    void everyTypeComesBackInEveryEncoding(Sample sample) {
        Block flat = block(sample);
        List<Block> encodings = List.of(
                flat,
                keep(flat.select(new int[] {flat.rowCount() - 1, 1, 1, 0}, 4)),
                keep(flat.slice(0, 0)),
                block(HeapVectors.dictionary(pool, flat.column(0), new int[] {1, 0}, null, 2)),
                block(Vectors.constant(pool, sample.type(), sample.values().get(1), 70)),
                block(Vectors.constant(pool, sample.type(), null, 3)));
        for (Block block : encodings) {
            VectorSchemaRoot root = keep(ArrowExport.root(block, allocator));

            assertThat(root.getSchema()).isEqualTo(ArrowTypes.schema(block.type()));
            assertThat(imported(root.getVector(0)).type()).isEqualTo(sample.type());
            assertImports(root.getVector(0), values(block.column(0)).toArray());
        }
    }

    @ParameterizedTest
    @MethodSource("dev.sluice.testing.Sample#all")
    void aRootCanBeUnloadedAsForIpcTransferredAndGrown(Sample sample) {
        VectorSchemaRoot root = keep(ArrowExport.root(block(sample), allocator));
        VectorSchemaRoot loaded = keep(VectorSchemaRoot.create(root.getSchema(), allocator));
        try (ArrowRecordBatch message = new VectorUnloader(root).getRecordBatch()) {
            new VectorLoader(loaded).load(message);
        }
        root.close();
        TransferPair transfer =
                loaded.getVector(0).getTransferPair(keep(allocator.newChildAllocator("to", 0, 1 << 30)));
        transfer.transfer();
        FieldVector moved = keep((FieldVector) transfer.getTo());
        assertImports(moved, sample.values().toArray());

        moved.setValueCount(20);
        assertImports(moved, Arrays.copyOf(sample.values().toArray(), 20));
    }

    @ParameterizedTest
    @MethodSource("dev.sluice.testing.Sample#all")
    void aFailedAllocationLeaksNothingEitherWay(Sample sample) throws Exception {
        Block block = block(sample);
        VectorSchemaRoot root = keep(ArrowExport.root(block, allocator));
        failEachAllocation(failing -> ArrowImport.block(failing, root, null));

        for (long limit = 0; limit < allocator.getAllocatedMemory(); limit += 3) {
            try (BufferAllocator small = new RootAllocator(limit)) {
                assertFails(() -> ArrowExport.root(block, small), MEMORY_LIMIT, "\"c\"");
            }
        }
    }

    @Test
    void arrowReadsWhatWasExported() {
        RowType type = RowType.of("b", BOOLEAN, "d", Type.decimal(5, 2), "l", Type.list(BIGINT))
                .and("s", VARCHAR);
        Block block = keep(Block.ofRows(pool, type, List.of(List.of(true, -1.5, List.of(1, 2), "é"))));

        assertThat(keep(ArrowExport.root(block, allocator)).contentToTSVString())
                .isEqualTo("b\td\tl\ts\ntrue\t-1.50\t[1,2]\té\n");
    }

    @Test
    void narrowValuesAreWidenedToTheirType() {
        Block block = block(FixedVector.ofLongs(pool, BIGINT, 1, new long[] {-3, 4}, null, 2));
        assertThat(keep(ArrowExport.root(block, allocator)).getVector(0).getObject(0))
                .isEqualTo(-3L);
    }

    @Test
    void sharedValuesOutliveTheirPoolWhichNeverReusesThem() {
        Pool engine = Pool.root("engine", 1 << 20, Runnable::run);
        FlatVector vector = Vectors.of(engine, BIGINT, List.of(42));
        Block block = block(vector);
        FieldVector exported = keep(ArrowExport.root(block, allocator)).getVector(0);
        assertThat(exported.getDataBufferAddress()).isEqualTo(((FixedVector) vector).address());

        block.close();
        Vectors.of(engine, BIGINT, List.of(-1)).close();
        engine.close();

        assertThat(engine.usedBytes()).isZero();
        assertThat(exported.getObject(0)).isEqualTo(42L);
    }

    @Test
    void writingToOffsetsOrValidityDoesNotReachTheEngine() {
        Block block = block(Vectors.of(pool, VARCHAR, asList("ab", null)));
        FieldVector exported = keep(ArrowExport.root(block, allocator)).getVector(0);
        exported.getOffsetBuffer().setInt(4, Integer.MAX_VALUE);
        exported.getValidityBuffer().setByte(0, 0xFF);

        assertThat(values(block.column(0))).containsExactly("ab", null);
    }

    @Test
    void anIntervalThatArrowCannotHoldIsAnError() {
        Block block = block(Vectors.of(pool, INTERVAL, List.of(new Interval(0, 0, Long.MAX_VALUE))));
        assertFails(() -> ArrowExport.root(block, allocator), NUMERIC_OVERFLOW, "\"c\"");
    }
}
