package dev.sluice.internal.sort;

import static dev.sluice.dsl.Expressions.call;
import static dev.sluice.dsl.Expressions.col;
import static dev.sluice.internal.exchange.Numbers.numbers;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.batch.Batch;
import dev.sluice.dsl.PlanBuilder;
import dev.sluice.type.Type;
import java.util.function.Consumer;

/** The numbers below a count in a column "key", out of order, and a check that reads them back without keeping them. */
final class Shuffled implements Consumer<Batch> {
    private static final long PRIME = 1_000_000_007;

    private long next;

    static PlanBuilder keys(long count) {
        return numbers(count).project(col("n").times(PRIME).modulo(count).as("key"));
    }

    /** With a column "text" that orders as the key does. */
    static PlanBuilder keysAndTexts(long count, int length) {
        return keys(count)
                .project(
                        col("key"),
                        call("rpad", call("lpad", col("key").cast(Type.VARCHAR), 9, "0"), length, "x")
                                .as("text"));
    }

    @Override
    public void accept(Batch batch) {
        long[] keys = new long[batch.rowCount()];
        batch.column("key").readLongs(keys);
        for (long key : keys) {
            if (key != next++) {
                throw new AssertionError("row " + (next - 1) + " has key " + key);
            }
        }
    }

    void assertSaw(long count) {
        assertThat(next).isEqualTo(count);
    }
}
