package dev.sluice.internal.memory;

import static dev.sluice.error.ErrorCode.INVALID_ARGUMENT;
import static dev.sluice.error.ErrorCode.LIMIT_EXCEEDED;
import static dev.sluice.error.ErrorCode.MEMORY_LIMIT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.memory.MemoryCharge;
import dev.sluice.testing.PoolFixture;
import org.junit.jupiter.api.Test;

class ChargeTest extends PoolFixture {
    private final Pool query = keep(pool.child("query", 1000));

    @Test
    void aChargeCountsUpTheTreeAndIsGivenBackOnce() {
        MemoryCharge charge = query.child("scan").charge(600);
        keep(query.charge(1));
        assertThat(pool.usedBytes()).isEqualTo(601);

        charge.close();
        charge.close();
        assertThat(pool.usedBytes()).isOne();
    }

    @Test
    void aRefusedChargeCountsForNothing() {
        assertFails(() -> query.charge(1001), MEMORY_LIMIT);
        assertFails(() -> query.charge(-1), INVALID_ARGUMENT);
        assertFails(() -> query.charge(Long.MAX_VALUE), LIMIT_EXCEEDED);
        assertThat(pool.usedBytes()).isZero();
    }

    @Test
    void aChargeMayOutliveItsPoolOrComeAfterIt() {
        Pool scan = query.child("scan");
        MemoryCharge early = scan.charge(10);
        scan.close();
        MemoryCharge late = scan.charge(20);
        assertThat(query.usedBytes()).isEqualTo(30);

        early.close();
        late.close();
        assertThat(query.usedBytes()).isZero();
    }
}
