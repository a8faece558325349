package dev.sluice.sql;

import static dev.sluice.error.ErrorCode.INVALID_PLAN;
import static dev.sluice.error.ErrorCode.LIMIT_EXCEEDED;
import static java.util.Objects.requireNonNull;

import dev.sluice.connector.Table;
import dev.sluice.error.SluiceException;
import dev.sluice.plan.PlanNode;
import dev.sluice.sql.internal.Planner;
import dev.sluice.sql.internal.translate.EngineTable;
import dev.sluice.sql.internal.translate.Translator;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelRoot;
import org.apache.calcite.rel.core.TableScan;
import org.apache.calcite.sql.SqlKind;
import org.jspecify.annotations.Nullable;

/**
 * Plans for hosts that have a Calcite of their own. The relations may be logical or physical, with or without subqueries.
 * Values and their types follow the engine's rules, so read the types of a result from its plan. What the engine cannot run
 * is {@code UNSUPPORTED_SQL}. Dynamic parameters are named "1", "2" and so on.
 *
 * <p>Thread-safe, for different clusters. A plan is made on the caller's thread, which may wait for {@linkplain
 * Table#statistics statistics}. It holds nothing to close, and its tables stay the caller's.
 */
public final class CalcitePlans {
    private CalcitePlans() {}

    /** A table to add to a Calcite schema. */
    public static org.apache.calcite.schema.Table table(Table table) {
        return new EngineTable(requireNonNull(table, "table"));
    }

    /** For relations whose tables come from {@link #table}, or otherwise unwrap to a {@link Table}. */
    public static PlanNode toPlan(RelNode relation) {
        return toPlan(relation, Translator::unwrap);
    }

    /** As {@link #toPlan(RelNode)}, with the root's fields and order. */
    public static PlanNode toPlan(RelRoot root) {
        return toPlan(root, Translator::unwrap);
    }

    /** Asks {@code tables} which table each scan reads. A scan's columns are that table's, by name. */
    public static PlanNode toPlan(RelNode relation, Function<TableScan, @Nullable Table> tables) {
        return guarded(() -> toPlan(RelRoot.of(relation, SqlKind.SELECT), tables));
    }

    /** As {@link #toPlan(RelNode, Function)}, with the root's fields and order. */
    public static PlanNode toPlan(RelRoot root, Function<TableScan, @Nullable Table> tables) {
        return guarded(() -> Planner.plan(Translator.translate(root, tables)));
    }

    /** Calcite's nodes work lazily and by recursion, and do not check all that a host puts in them. */
    private static PlanNode guarded(Supplier<PlanNode> planning) {
        try {
            return planning.get();
        } catch (SluiceException coded) {
            throw coded;
        } catch (RuntimeException | AssertionError failure) {
            throw new SluiceException(INVALID_PLAN, "the Calcite plan could not be read", failure);
        } catch (StackOverflowError tooDeep) {
            throw new SluiceException(LIMIT_EXCEEDED, "the Calcite plan nests too deep for this thread's stack");
        }
    }
}
