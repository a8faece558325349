package dev.sluice.internal.join;

import static dev.sluice.internal.join.match.JoinKey.Nulls.DISTINCT;
import static dev.sluice.internal.join.match.JoinKey.Nulls.EQUAL;
import static dev.sluice.internal.join.match.JoinKey.Nulls.UNKNOWN;
import static dev.sluice.testing.PlanAssert.assertPlan;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.internal.join.JoinCase.KeyColumn;
import dev.sluice.internal.join.match.JoinType;
import dev.sluice.internal.testing.RowComparison;
import dev.sluice.testing.PlanAssert;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class JoinTypesTest {
    private static final List<KeyColumn> ONE_KEY = List.of(new KeyColumn(0, DISTINCT));
    private static final List<List<KeyColumn>> KEY_PAIRS = List.of(
            List.of(new KeyColumn(0, EQUAL), new KeyColumn(2, DISTINCT)),
            List.of(new KeyColumn(2, DISTINCT), new KeyColumn(0, EQUAL)),
            List.of(new KeyColumn(1, EQUAL), new KeyColumn(0, EQUAL)),
            List.of(new KeyColumn(1, DISTINCT), new KeyColumn(2, EQUAL)));

    @ParameterizedTest
    @EnumSource(JoinType.class)
    void aHashJoinGivesWhatTwoLoopsGive(JoinType type) {
        Random random = new Random(type.name().hashCode());
        for (boolean uniqueBuildKeys : List.of(false, true)) {
            checkHashJoin(new JoinCase(type, ONE_KEY, false, uniqueBuildKeys, random));
            checkHashJoin(new JoinCase(type, ONE_KEY, true, uniqueBuildKeys, random));
        }
        for (JoinCase join : casesForOneBatchSize(type, random)) {
            assertPlan(join.hashJoin()).onLargeInput().satisfies(rows -> checkRows(join, rows));
        }
    }

    @ParameterizedTest
    @EnumSource(JoinType.class)
    void aJoinWithoutKeysTriesEveryPair(JoinType type) {
        Random random = new Random(type.name().hashCode());

        checkHashJoin(new JoinCase(type, List.of(), true, random).cutTo(12, 9));
        checkHashJoin(new JoinCase(type, List.of(), random.nextBoolean(), random).cutTo(9, 1));
    }

    @ParameterizedTest
    @EnumSource(names = {"ANTI", "MARK"})
    void aNullAwareKeyFollowsThreeValuedLogic(JoinType type) {
        Random random = new Random(type.name().hashCode());
        List<List<KeyColumn>> choices = List.of(
                List.of(new KeyColumn(0, UNKNOWN)),
                List.of(new KeyColumn(0, UNKNOWN), new KeyColumn(2, DISTINCT)),
                List.of(new KeyColumn(0, EQUAL), new KeyColumn(1, UNKNOWN)));
        for (List<KeyColumn> keys : choices) {
            checkHashJoin(new JoinCase(type, keys, false, random));
            checkHashJoin(new JoinCase(type, keys, true, random));
        }
        checkHashJoin(new JoinCase(type, choices.get(0), false, random).cutTo(20, 0));
    }

    @ParameterizedTest
    @EnumSource(
            mode = EnumSource.Mode.EXCLUDE,
            names = {"RIGHT_SEMI", "RIGHT_ANTI"})
    void aMergeJoinGivesTheSameInTheOrderOfItsKeys(JoinType type) {
        Random random = new Random(-type.name().hashCode());
        for (JoinCase join : List.of(
                new JoinCase(type, ONE_KEY, false, random),
                new JoinCase(type, KEY_PAIRS.get(random.nextInt(KEY_PAIRS.size())), true, random))) {
            checkMergeJoin(join, assertPlan(join.mergeJoin()));
        }
        for (JoinCase join : casesForOneBatchSize(type, random)) {
            checkMergeJoin(join, assertPlan(join.mergeJoin()).onLargeInput());
        }
    }

    /** What the size of a batch has little bearing on: empty sides, and the coding of several keys. */
    private static List<JoinCase> casesForOneBatchSize(JoinType type, Random random) {
        int first = random.nextInt(2);
        return List.of(
                new JoinCase(type, ONE_KEY, true, random).cutTo(5, 0),
                new JoinCase(type, ONE_KEY, false, random).cutTo(0, 5),
                new JoinCase(type, KEY_PAIRS.get(first), random.nextBoolean(), random),
                new JoinCase(type, KEY_PAIRS.get(2 + first), random.nextBoolean(), random));
    }

    private static void checkHashJoin(JoinCase join) {
        assertPlan(join.hashJoin()).satisfies(rows -> checkRows(join, rows));
    }

    private static void checkMergeJoin(JoinCase join, PlanAssert plan) {
        plan.satisfies(rows -> {
            checkRows(join, rows);
            assertThat(rows).isSortedAccordingTo(join.keyOrder());
        });
    }

    private static void checkRows(JoinCase join, List<List<Object>> rows) {
        assertThat(RowComparison.difference(join.expected(), rows, false))
                .as(join::toString)
                .isEmpty();
    }
}
