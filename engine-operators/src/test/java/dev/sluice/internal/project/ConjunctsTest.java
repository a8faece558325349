package dev.sluice.internal.project;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class ConjunctsTest {
    private static final int ROWS = 1 << 16;

    @Test
    void theTestThatRejectsRowsMovesAheadOfThoseThatRejectNone() {
        assertThat(orderInTheEnd(new Conjuncts(List.of(false, false, false), true), 2))
                .startsWith(2);
        assertThat(orderInTheEnd(new Conjuncts(List.of(false, false, false), false), 2))
                .containsExactly(0, 1, 2);
    }

    @Test
    void noTestMovesPastOneThatCanFail() {
        assertThat(orderInTheEnd(new Conjuncts(List.of(false, true, false, false), true), 3))
                .containsExactly(0, 1, 3, 2);
        assertThat(orderInTheEnd(new Conjuncts(List.of(false, true, false), true), 1))
                .containsExactly(0, 1, 2);
    }

    /** One test keeps a single row, and the others keep all. */
    private static List<Integer> orderInTheEnd(Conjuncts conjuncts, int selective) {
        List<Integer> order = new ArrayList<>();
        int[] kept = new int[ROWS];
        for (int batch = 0; batch < 10; batch++) {
            order.clear();
            Conjuncts.Tests tests = (test, rows, count, out) -> {
                order.add(test);
                return test == selective ? 1 : count;
            };
            assertThat(conjuncts.select(tests, ROWS, kept)).isOne();
        }
        return order;
    }
}
