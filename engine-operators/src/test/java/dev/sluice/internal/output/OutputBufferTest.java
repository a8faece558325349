package dev.sluice.internal.output;

import static dev.sluice.error.ErrorCode.EXCHANGE_FAILED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.error.SluiceException;
import dev.sluice.internal.memory.Pool;
import dev.sluice.internal.vector.Block;
import dev.sluice.internal.vector.Vector;
import dev.sluice.type.RowType;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class OutputBufferTest {
    @Test
    void aFetchBetweenTheStopOfItsProducerAndTheCauseGetsTheCause() {
        SluiceException cause = new SluiceException(EXCHANGE_FAILED, "the disk is gone");
        try (Pool pool = Pool.standalone("pages")) {
            OutputBuffer buffer = new OutputBuffer("a");
            buffer.open(Distribution.BROADCAST, 2, 1, 1 << 20, pool, 10);
            buffer.add(0, new Block(RowType.EMPTY, new Vector[0], 1));
            buffer.fetch(0, 0, Long.MAX_VALUE, false, null).join().close();
            buffer.stop();

            CompletableFuture<Fetched> repeated = buffer.fetch(0, 0, Long.MAX_VALUE, false, null);
            CompletableFuture<Fetched> first = buffer.fetch(1, 0, Long.MAX_VALUE, false, null);
            assertThat(first).isNotDone();
            buffer.fail(cause);

            assertThatThrownBy(repeated::join).hasCause(cause);
            assertThatThrownBy(first::join).hasCause(cause);
        }
    }
}
