package dev.sluice.formats;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.Engine;
import dev.sluice.batch.Batch;
import dev.sluice.type.RowType;
import dev.sluice.type.Type;
import java.io.BufferedOutputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class BatchWriterTest {
    private static final RowType TYPE = RowType.of("n", Type.INTEGER);

    private final Engine engine = Engine.create();
    private final Batch batch = Batch.ofRows(engine.memory(), TYPE, List.of(List.of(1)));
    private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();

    @AfterEach
    void nothingIsLeft() {
        batch.close();
        engine.close();
    }

    @Test
    void finishEndsTheFileAndFlushesIt() {
        try (BatchWriter writer = Parquet.format().open(TYPE, new BufferedOutputStream(bytes), engine.memory())) {
            writer.write(batch);
            writer.finish();

            assertThat(bytes.toByteArray()).hasSizeGreaterThan(12).endsWith('P', 'A', 'R', '1');
            assertThatThrownBy(() -> writer.write(batch)).hasMessageStartingWith("INVALID_STATE");
        }
    }

    @Test
    void heldRowsAreChargedAndCloseDropsThem() {
        long before = engine.memory().usedBytes();
        BatchWriter writer = Parquet.format().open(TYPE, bytes, engine.memory());
        writer.write(batch);
        assertThat(engine.memory().usedBytes()).isGreaterThan(before);

        writer.close();

        assertThat(engine.memory().usedBytes()).isEqualTo(before);
        assertThat(bytes.size()).isEqualTo(4);
        assertThatThrownBy(writer::finish).hasMessageStartingWith("USE_AFTER_CLOSE");
    }

    @Test
    void aBatchOfAnotherTypeIsRefused() {
        try (BatchWriter writer = Parquet.format().open(RowType.of("n", Type.BIGINT), bytes, engine.memory())) {
            assertThatThrownBy(() -> writer.write(batch)).hasMessageStartingWith("TYPE_MISMATCH");
        }
    }

    @Test
    void aBrokenStreamFailsTheWriteAndAllThatFollow() throws IOException {
        OutputStream out = OutputStream.nullOutputStream();
        try (BatchWriter writer = Parquet.format(Parquet.Codec.UNCOMPRESSED, 1).open(TYPE, out, engine.memory())) {
            out.close();

            assertThatThrownBy(() -> writer.write(batch))
                    .hasMessageStartingWith("WRITE_FAILED")
                    .hasCauseInstanceOf(IOException.class);
            assertThatThrownBy(writer::finish).hasMessageStartingWith("INVALID_STATE");
        }
    }
}
