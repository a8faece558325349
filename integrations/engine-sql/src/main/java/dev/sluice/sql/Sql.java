package dev.sluice.sql;

import dev.sluice.connector.Table;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.expression.ScalarFunction;
import dev.sluice.expression.UserAggregate;
import dev.sluice.plan.PlanNode;
import dev.sluice.sql.internal.Planner;
import dev.sluice.sql.internal.calcite.FrontEnd;
import dev.sluice.sql.internal.translate.Translator;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;

/**
 * Plans SQL queries over named tables and functions. Immutable and thread-safe.
 *
 * <pre>{@code
 * Sql sql = Sql.builder().table("sales", sales).build();
 * PlanNode plan = sql.plan("SELECT region, sum(price) FROM sales WHERE qty > $1 GROUP BY region");
 * Task task = engine.newTask(plan, TaskOptions.builder().parameter("1", 10).build());
 * }</pre>
 */
public final class Sql {
    private final FrontEnd frontEnd;

    private Sql(Builder builder) {
        this.frontEnd = new FrontEnd(builder.tables, builder.functions, builder.aggregates);
    }

    /** A builder with no tables, and only the built-in functions. */
    public static Builder builder() {
        return new Builder();
    }

    /**
     * A reusable plan of one query. Its parameters, written {@code ?} or {@code $1}, are named "1", "2" and so on. It is
     * made on the caller's thread, which may wait for {@linkplain Table#statistics statistics}, and holds nothing to close.
     *
     * @throws SluiceException INVALID_SQL with a line and column, UNSUPPORTED_SQL with the name of the construct,
     *     LIMIT_EXCEEDED, or SOURCE_FAILED if a table's statistics fail
     */
    public PlanNode plan(String query) {
        Objects.requireNonNull(query, "query");
        try {
            return Planner.plan(Translator.translate(frontEnd.toRel(query)));
        } catch (StackOverflowError overflow) {
            throw new SluiceException(ErrorCode.LIMIT_EXCEEDED, "the query nests too deeply for this thread's stack");
        }
    }

    /** Collects what queries may name. Names ignore case. One thread. */
    public static final class Builder {
        private final Map<String, Table> tables = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        private final List<ScalarFunction> functions = new ArrayList<>();
        private final List<UserAggregate<?>> aggregates = new ArrayList<>();

        private Builder() {}

        /** A table that queries name. It stays the caller's to close, once no plan of it will run again. */
        public Builder table(String name, Table table) {
            if (tables.putIfAbsent(Objects.requireNonNull(name, "name"), Objects.requireNonNull(table, "table"))
                    != null) {
                throw new SluiceException(ErrorCode.INVALID_ARGUMENT, "two tables are named \"" + name + "\"");
            }
            return this;
        }

        /** A function that queries call by its name. It hides a built-in function of that name. */
        public Builder function(ScalarFunction function) {
            functions.add(Objects.requireNonNull(function, "function"));
            return this;
        }

        /** An aggregate that queries call by its name, also with OVER. It hides a built-in function of that name. */
        public Builder aggregate(UserAggregate<?> aggregate) {
            aggregates.add(Objects.requireNonNull(aggregate, "aggregate"));
            return this;
        }

        /** A planner that later changes to this builder do not affect. */
        public Sql build() {
            return new Sql(this);
        }
    }
}
