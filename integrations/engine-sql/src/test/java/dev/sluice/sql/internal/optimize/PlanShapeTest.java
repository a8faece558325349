package dev.sluice.sql.internal.optimize;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Engine;
import dev.sluice.connector.Table;
import dev.sluice.connector.TableSnapshot;
import dev.sluice.connector.TableStatistics;
import dev.sluice.plan.PlanNode;
import dev.sluice.sql.Sql;
import dev.sluice.task.Task;
import dev.sluice.type.RowType;
import dev.sluice.type.Type;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The plans that statistics lead to. Answers are other tests' concern, so these tables have no rows. */
class PlanShapeTest {
    private static final Sql SQL = Sql.builder()
            .table(
                    "sales",
                    new Described("sales", 10_000_000, "item", 100_000, "store", 100, "buyer", 1_000_000, "qty", 50))
            .table("items", new Described("items", 100_000, "id", 100_000, "brand", 1000, "size", 10))
            .table("stores", new Described("stores", 100, "id", 100, "state", 10))
            .table("buyers", new Described("buyers", 1_000_000, "id", 1_000_000, "age", 80))
            .table("stock", new Described("stock", 500_000, "item", 100_000, "store", 100, "qty", 50))
            .build();

    /** Integer columns from 1 up, each given by its name and its number of values. */
    private static final class Described implements Table, TableStatistics {
        private final String name;
        private final long rows;
        private final Map<String, Integer> values = new LinkedHashMap<>();

        Described(String name, long rows, Object... columns) {
            this.name = name;
            this.rows = rows;
            for (int i = 0; i < columns.length; i += 2) {
                values.put((String) columns[i], (Integer) columns[i + 1]);
            }
        }

        @Override
        public String name() {
            return name;
        }

        @Override
        public RowType rowType() {
            return RowType.of(List.copyOf(values.keySet()), Collections.nCopies(values.size(), Type.INTEGER));
        }

        @Override
        public TableSnapshot snapshot() {
            return (split, scan) -> () -> null;
        }

        @Override
        public TableStatistics statistics() {
            return this;
        }

        @Override
        public OptionalLong rowCount() {
            return OptionalLong.of(rows);
        }

        @Override
        public Optional<Object> min(String column) {
            return Optional.of(1);
        }

        @Override
        public Optional<Object> max(String column) {
            return Optional.of(values.get(column));
        }
    }

    @Test
    void theSmallerSideIsBuiltWhereverItIsWritten() {
        assertThat(joins("SELECT qty FROM items JOIN sales ON id = item")).isEqualTo("(sales items)");
        assertThat(joins("SELECT qty FROM sales JOIN items ON id = item")).isEqualTo("(sales items)");
        assertThat(joins("SELECT qty FROM items LEFT JOIN sales ON id = item")).isEqualTo("(sales items)");
        assertThat(joins("SELECT id FROM items WHERE id IN (SELECT item FROM sales)"))
                .isEqualTo("(sales items)");
    }

    @Test
    void aFilterCanMakeTheLargerTableTheSmallerSide() {
        assertThat(joins("SELECT age FROM sales, buyers WHERE id = buyer AND store = 7 AND qty < 3"))
                .isEqualTo("(buyers sales)");
    }

    @Test
    void theMostSelectiveJoinComesFirstAndNoneIsACrossJoin() {
        assertThat(joins("SELECT age FROM buyers b, items i, stores s, sales"
                        + " WHERE b.id = buyer AND i.id = item AND s.id = store AND brand = 3"))
                .isIn("(buyers ((sales items) stores))", "((buyers (sales items)) stores)");
    }

    @Test
    void twoKeysOfOneTableAreNotTakenToBeIndependent() {
        assertThat(joins("SELECT age FROM sales, stock, buyers"
                        + " WHERE sales.item = stock.item AND sales.store = stock.store AND buyer = id AND age < 9"))
                .isEqualTo("((sales buyers) stock)");
    }

    @Test
    void anOrGivesUpItsJoinKeyAndFiltersEachTable() {
        String query =
                "SELECT qty FROM sales, items WHERE (item = id AND brand = 1 AND qty = 2) OR (id = item AND brand = 5 AND qty = 9)";

        assertThat(compiled(query))
                .contains("items, filtered on brand", "sales, filtered on qty, join filters on item");
    }

    @Test
    void aTestOfOneKeyAlsoFiltersTheOther() {
        assertThat(compiled("SELECT qty FROM items LEFT JOIN sales ON item = id WHERE id < 9"))
                .contains("sales, filtered on item");
    }

    @Test
    void anOrderWithALimitIsATopN() {
        assertThat(compiled("SELECT qty FROM sales ORDER BY item LIMIT 5"))
                .contains("TopN[")
                .doesNotContain("OrderBy[");
        assertThat(
                        compiled(
                                "SELECT * FROM (SELECT rank() OVER (PARTITION BY store ORDER BY qty) AS r FROM sales) t WHERE r <= 3"))
                .contains("TopNPerGroup[");
    }

    @Test
    void aChainOfAHundredTablesInAnyOrderHasAKeyInEveryJoin() {
        List<String> tables = new ArrayList<>(
                IntStream.range(0, 100).mapToObj(i -> "items t" + i).toList());
        Collections.shuffle(tables, new Random(1));
        String chain = IntStream.range(1, 100)
                .mapToObj(i -> "t" + (i - 1) + ".brand = t" + i + ".id")
                .collect(joining(" AND "));

        PlanNode plan = SQL.plan("SELECT t0.size FROM " + String.join(", ", tables) + " WHERE " + chain);

        assertThat(nodes(plan).filter(node -> node.sources().size() == 2))
                .hasSize(99)
                .allMatch(join -> join.label().startsWith("HashJoin"));
    }

    /** Each join as its probe side and then its build side. */
    private static String joins(String query) {
        return joins(SQL.plan(query));
    }

    private static String joins(PlanNode node) {
        List<String> sources = node.sources().stream().map(PlanShapeTest::joins).toList();
        return switch (sources.size()) {
            case 0 -> node.label().replaceAll("Scan\\[(\\w+).*", "$1");
            case 1 -> sources.get(0);
            default -> "(" + String.join(" ", sources) + ")";
        };
    }

    private static Stream<PlanNode> nodes(PlanNode node) {
        return Stream.concat(Stream.of(node), node.sources().stream().flatMap(PlanShapeTest::nodes));
    }

    private static String compiled(String query) {
        try (Engine engine = Engine.create();
                Task task = engine.newTask(SQL.plan(query))) {
            task.toRows();
            return task.stats().toString();
        }
    }
}
