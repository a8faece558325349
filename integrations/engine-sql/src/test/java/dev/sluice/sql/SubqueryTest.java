package dev.sluice.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.Engine;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.plan.PlanNode;
import dev.sluice.table.MemoryTable;
import dev.sluice.task.Task;
import dev.sluice.type.RowType;
import dev.sluice.type.Type;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SubqueryTest {
    private static final MemoryTable T = table("t", "a", "b", 1, 0, 2, 2, 3, null, null, 1);
    private static final MemoryTable U = table("u", "x", "y", 1, 0, 1, 5, 2, 2, 4, null);
    private static final Sql SQL = Sql.builder().table("t", T).table("u", U).build();
    private static final Engine ENGINE = Engine.create();

    @AfterAll
    static void close() {
        ENGINE.close();
        T.close();
        U.close();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            EXISTS (SELECT * FROM u WHERE x = a AND y <> b)                   | semi  | 1
            a IN (SELECT x FROM u)                                            | semi  | 1 2
            a IN (SELECT x FROM u GROUP BY x HAVING sum(y) > 4)               | semi  | 1
            (a, b) IN (SELECT x, y FROM u)                                    | semi  | 1 2
            NOT EXISTS (SELECT * FROM u WHERE x = a)                          | anti  | 3 null
            a NOT IN (SELECT x FROM u)                                        | anti  | 3
            a NOT IN (SELECT y FROM u WHERE x = b)                            | anti  | 1 3
            b = 1 OR EXISTS (SELECT * FROM u WHERE x = a)                     | mark  | 1 2 null
            (a IN (SELECT y FROM u)) IS NULL                                  | mark  | 1 3 null
            a > (SELECT avg(x) FROM u)                                        | inner | 3
            a >= ALL (SELECT x FROM u WHERE x < 3)                            | inner | 2 3
            b < (SELECT 0.2 * avg(y) FROM u WHERE x = a)                      | inner | 1
            (SELECT count(*) FROM u WHERE x = a) = 0                          | left  | 3 null
            (SELECT coalesce(max(y), 9) FROM u WHERE x = a) = 9               | left  | 3 null
            (SELECT count(*) FROM u WHERE x = a AND y = 5 OR x = a AND y > 3) = 1 | left | 1
            b = (SELECT y FROM u WHERE x = a ORDER BY y LIMIT 1)              | inner | 1 2
            """)
    void aCommonSubqueryIsOneJoinThatReadsEachTableOnce(String condition, String join, String expected) {
        String query = "SELECT a FROM t WHERE " + condition;
        List<String> labels = labels(SQL.plan(query)).toList();

        assertThat(labels).filteredOn(label -> label.contains("Scan")).hasSize(2);
        assertThat(labels)
                .filteredOn(label -> label.contains("Join"))
                .map(SubqueryTest::kind)
                .containsExactly(join);
        assertThat(labels).noneMatch(label -> label.contains("SingleRow"));
        assertThat(firstColumn(query)).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            SELECT (SELECT count(*) FROM u WHERE x < a) FROM t                                    | 0 0 2 3
            SELECT (SELECT max(x) + a FROM u HAVING min(x) <= b) FROM t | 6 null null null
            SELECT (SELECT (SELECT count(*) FROM u w WHERE w.x < u.y) FROM u WHERE x = a) FROM t WHERE a > 1 | 2 null
            SELECT (SELECT count(*) FROM u WHERE x = b) FROM t GROUP BY b | 0 0 1 2
            SELECT (SELECT count(*) FROM u WHERE x = b) + max(a) FROM t GROUP BY b | 1 3 3 null
            SELECT (SELECT count(*) FROM u WHERE x = b AND y = a) FROM t GROUP BY b, a | 0 0 0 1
            SELECT (SELECT count(*) FROM u WHERE x = a) FROM t GROUP BY b, a | 0 0 1 2
            SELECT b FROM t GROUP BY b HAVING EXISTS (SELECT * FROM u WHERE x = b) | 1 2
            SELECT (SELECT DISTINCT rank() OVER (ORDER BY y) AS r FROM u WHERE x = a ORDER BY r DESC LIMIT 1) FROM t | 1 2 null null
            SELECT (SELECT min(x) FROM u WHERE x > b AND y < a) FROM t GROUP BY b, a | 1 null null null
            SELECT (SELECT a FROM u WHERE x = 2) FROM t                                           | 1 2 3 null
            SELECT (a, b) NOT IN (SELECT x, y FROM u) FROM t                                      | false false null true
            SELECT z FROM t LEFT JOIN LATERAL (SELECT a AS z FROM u WHERE x = a) v ON TRUE        | 1 1 2 null null
            SELECT (SELECT y FROM u WHERE x = a) FROM t WHERE a > 1                               | 2 null
            SELECT CASE WHEN a > 1 THEN (SELECT y FROM u WHERE x = a) END FROM t                  | 2 null null null
            SELECT CASE WHEN a > 9 THEN (SELECT y FROM u) ELSE 0 END FROM t                       | 0 0 0 0
            SELECT CASE WHEN b <> 0 THEN (SELECT max(x / b) FROM u) END FROM t                    | 2 4 null null
            SELECT CASE WHEN b <> 0 THEN 4 / b IN (SELECT x FROM u) END FROM t                    | null null true true
            SELECT (SELECT max(10 / y) FROM u WHERE x = a) FROM t WHERE a = 2                     | 5
            SELECT a FROM t WHERE NOT EXISTS (SELECT * FROM u WHERE b <> 0 AND x = 4 / b)         | 1 3
            SELECT count(*) FROM (SELECT * FROM t LIMIT 2) v WHERE (SELECT count(*) FROM u WHERE x > a OR a IS NULL) > 0 | 2
            """)
    void aSubqueryIsComputedForTheRowsThatReachIt(String query, String expected) {
        assertThat(firstColumn(query)).isEqualTo(expected);
    }

    @Test
    void aScalarSubqueryWithSeveralRowsFails() {
        assertFails("SELECT (SELECT y FROM u) FROM t", ErrorCode.TOO_MANY_ROWS, "more than one row");
        assertFails("SELECT (SELECT y FROM u WHERE x = a) FROM t", ErrorCode.TOO_MANY_ROWS, "more than one row");
    }

    @Test
    void anAggregateThatBelongsToTheOuterQueryIsRefused() {
        assertFails("SELECT (SELECT sum(a) FROM u) FROM t", ErrorCode.UNSUPPORTED_SQL, "outer query's columns");
    }

    @Test
    void aRandomValueIsNeverDrawnAgainForASubquery() {
        assertFails(
                "SELECT (SELECT count(*) FROM u WHERE x > r) FROM (SELECT random() AS r FROM t) v",
                ErrorCode.UNSUPPORTED_SQL,
                "random()");
    }

    @Test
    void aPlanThatWouldDoubleAtEveryLevelIsRefused() {
        String query = "SELECT a FROM t";
        for (int level = 0; level < 12; level++) {
            query = "SELECT (SELECT count(*) FROM u WHERE x < a) AS a FROM (" + query + ") v";
        }
        assertFails(query, ErrorCode.UNSUPPORTED_SQL, "1000 steps");
    }

    private static void assertFails(String query, ErrorCode code, String words) {
        assertThatThrownBy(() -> firstColumn(query))
                .isInstanceOfSatisfying(
                        SluiceException.class, e -> assertThat(e.code()).isEqualTo(code))
                .hasMessageContaining(words);
    }

    private static String firstColumn(String query) {
        try (Task task = ENGINE.newTask(SQL.plan(query))) {
            return task.toRows().stream()
                    .map(row -> String.valueOf(row.get(0)))
                    .sorted()
                    .collect(Collectors.joining(" "));
        }
    }

    /** Whichever side it builds on. */
    private static String kind(String join) {
        return Stream.of("semi", "anti", "mark")
                .filter(join.toLowerCase(Locale.ROOT)::contains)
                .findFirst()
                .orElse(join.contains("[left") || join.contains("[right") ? "left" : "inner");
    }

    private static Stream<String> labels(PlanNode node) {
        return Stream.concat(Stream.of(node.label()), node.sources().stream().flatMap(SubqueryTest::labels));
    }

    private static MemoryTable table(String name, String first, String second, @Nullable Integer... values) {
        List<@Nullable Integer> all = Arrays.asList(values);
        return MemoryTable.ofRows(
                        RowType.of(first, Type.INTEGER, second, Type.INTEGER),
                        IntStream.range(0, values.length / 2)
                                .mapToObj(row -> all.subList(2 * row, 2 * row + 2))
                                .toList())
                .named(name);
    }
}
