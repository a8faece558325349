package dev.sluice.testing;

import static dev.sluice.testing.Contracts.checkAggregate;
import static dev.sluice.testing.PlanAssert.row;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.error.SluiceException;
import dev.sluice.expression.UserAggregate;
import dev.sluice.type.Type;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class AggregateContractTest {
    private static final List<List<Object>> ROWS = List.of(row(10L), row((Object) null), row(20L), row(90L), row(400L));

    private enum Flaw {
        NONE(""),
        DIVIDES_BY_NO_ROWS("a group without rows has a result"),
        COUNTS_A_NEW_STATE("merges as nothing"),
        GIVES_TEXT("result() gave a value that is not a BIGINT"),
        HAS_A_NEGATIVE_SIZE("bytes() gave -1"),
        SHARES_ITS_STATE("each state is new"),
        DRAINS_ITS_STATE("leaves its state as it is"),
        LEAVES_OUT_THE_COUNT("holds the whole state"),
        OVERWRITES_IN_MERGE("merge in any grouping and order");

        final String told;

        Flaw(String told) {
            this.told = told;
        }
    }

    @Test
    void aSoundAggregatePasses() {
        checkAggregate(new Mean(Flaw.NONE), ROWS);
    }

    @ParameterizedTest
    @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "NONE")
    void aFlawIsToldWithItsRuleAndRemedy(Flaw flaw) {
        assertThatThrownBy(() -> checkAggregate(new Mean(flaw), ROWS))
                .isInstanceOf(AssertionError.class)
                .hasMessageContainingAll("Aggregate mean", flaw.told, "\nRemedy: ");
    }

    @Test
    void rowsThatCouldShowNoFlawAreRefused() {
        assertThatThrownBy(() -> checkAggregate(new Mean(Flaw.NONE), ROWS.subList(0, 2)))
                .isInstanceOf(SluiceException.class)
                .hasMessageContaining("at least two rows");
    }

    /** Its state is a sum and a count. */
    private static final class Mean implements UserAggregate<long[]> {
        private final Flaw flaw;
        private final long[] shared = new long[2];

        Mean(Flaw flaw) {
            this.flaw = flaw;
        }

        @Override
        public String name() {
            return "mean";
        }

        @Override
        public List<Type> argumentTypes() {
            return List.of(Type.BIGINT);
        }

        @Override
        public Type intermediateType() {
            return Type.list(Type.BIGINT);
        }

        @Override
        public Type resultType() {
            return Type.BIGINT;
        }

        @Override
        public long[] newState() {
            return flaw == Flaw.SHARES_ITS_STATE ? shared : new long[2];
        }

        @Override
        public void add(long[] state, List<Object> arguments) {
            state[0] += (Long) arguments.get(0);
            state[1]++;
        }

        @Override
        public Object intermediate(long[] state) {
            boolean saysOne = flaw == Flaw.LEAVES_OUT_THE_COUNT || (flaw == Flaw.COUNTS_A_NEW_STATE && state[1] == 0);
            List<Long> value = List.of(state[0], saysOne ? 1 : state[1]);
            if (flaw == Flaw.DRAINS_ITS_STATE) {
                Arrays.fill(state, 0);
            }
            return value;
        }

        @Override
        public void merge(long[] state, Object intermediate) {
            if (flaw == Flaw.OVERWRITES_IN_MERGE) {
                Arrays.fill(state, 0);
            }
            Arrays.setAll(state, i -> state[i] + (Long) ((List<?>) intermediate).get(i));
        }

        @Override
        public Object result(long[] state) {
            if (state[1] == 0 && flaw != Flaw.DIVIDES_BY_NO_ROWS) {
                return null;
            }
            return flaw == Flaw.GIVES_TEXT ? "many" : (Object) (state[0] / state[1]);
        }

        @Override
        public long bytes(long[] state) {
            return flaw == Flaw.HAS_A_NEGATIVE_SIZE ? -1 : 32;
        }
    }
}
