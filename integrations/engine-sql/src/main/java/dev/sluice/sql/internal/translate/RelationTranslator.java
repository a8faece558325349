package dev.sluice.sql.internal.translate;

import static dev.sluice.error.ErrorCode.LIMIT_EXCEEDED;

import dev.sluice.connector.Table;
import dev.sluice.error.SluiceException;
import dev.sluice.sql.internal.algebra.Relation;
import dev.sluice.sql.internal.algebra.Symbol;
import dev.sluice.sql.internal.algebra.Symbols;
import dev.sluice.type.Type;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Calc;
import org.apache.calcite.rel.core.Collect;
import org.apache.calcite.rel.core.Correlate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.Match;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.RepeatUnion;
import org.apache.calcite.rel.core.Sample;
import org.apache.calcite.rel.core.SetOp;
import org.apache.calcite.rel.core.Snapshot;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.core.TableFunctionScan;
import org.apache.calcite.rel.core.TableModify;
import org.apache.calcite.rel.core.TableScan;
import org.apache.calcite.rel.core.Uncollect;
import org.apache.calcite.rel.core.Values;
import org.apache.calcite.rel.core.Window;
import org.apache.calcite.rex.RexDynamicParam;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexLocalRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexProgram;
import org.jspecify.annotations.Nullable;

/** Translates the relations of one query, and keeps what their translators share. One thread. */
final class RelationTranslator {
    private static final int MAX_DEPTH = 1_024;
    private static final int MAX_PARTS = 1_000_000;

    /** A relation costs far more to plan than a part of an expression. */
    private static final int PARTS_OF_A_RELATION = 50;

    private final Symbols symbols;
    private final Function<TableScan, @Nullable Table> tables;
    private final Casts casts;
    private int depth;
    private int parts;

    RelationTranslator(Symbols symbols, Function<TableScan, @Nullable Table> tables, Casts casts) {
        this.symbols = symbols;
        this.tables = tables;
        this.casts = casts;
    }

    /** A node that a plan has twice is translated twice, since each use needs symbols of its own. */
    Rows translate(RelNode node, @Nullable Scope outer) {
        enter(PARTS_OF_A_RELATION);
        Rows rows = dispatch(node.stripped(), outer);
        leave();
        return rows;
    }

    /** Counts a step into a relation or expression. What is shared counts for each use, and can double at each level. */
    void enter(int weight) {
        parts += weight;
        if (++depth > MAX_DEPTH) {
            throw new SluiceException(LIMIT_EXCEEDED, "a query nests at most " + MAX_DEPTH + " deep");
        }
        if (parts > MAX_PARTS) {
            throw new SluiceException(LIMIT_EXCEEDED, "the query is too large, with each use of a WITH written out");
        }
    }

    void leave() {
        depth--;
    }

    Casts casts() {
        return casts;
    }

    /** Calcite's own names, such as {@code EXPR$0} and {@code $f1}, tell a reader nothing. */
    Symbol symbol(String name, String otherwise, Type type) {
        return symbols.next(
                name.isEmpty() || name.startsWith("$") || name.startsWith("EXPR$") ? otherwise : name, type);
    }

    Symbol symbol(String name, Type type) {
        return symbol(name, "value", type);
    }

    private Rows dispatch(RelNode node, @Nullable Scope outer) {
        if (node instanceof TableScan scan) {
            return Leaves.scan(scan, tables.apply(scan), this);
        }
        if (node instanceof Values values) {
            return Leaves.values(values, this);
        }
        if (node instanceof Join join) {
            return Joins.join(join, outer, this);
        }
        if (node instanceof Correlate correlate) {
            return Joins.correlate(correlate, outer, this);
        }
        if (node instanceof SetOp operation) {
            return SetOperations.translate(operation, outer, this);
        }
        if (node instanceof Project
                || node instanceof Filter
                || node instanceof Calc
                || node instanceof Aggregate
                || node instanceof Window
                || node instanceof Sort
                || node instanceof Uncollect) {
            return step(node, translate(node.getInput(0), outer), outer);
        }
        throw Refusal.of(construct(node));
    }

    private Rows step(RelNode node, Rows input, @Nullable Scope outer) {
        if (node instanceof Aggregate aggregate) {
            return new Grouping(aggregate, input, this).translate();
        }
        if (node instanceof Sort sort) {
            return input.with(new Relation.Sort(
                    input.relation(),
                    input.order(sort.getCollation()),
                    rowCount(sort.offset, 0),
                    rowCount(sort.fetch, Relation.Sort.ALL)));
        }
        if (node instanceof Uncollect uncollect) {
            return Unnesting.translate(uncollect, input, this);
        }
        Scope scope = new Scope(node.getInputs(), input.columns(), node.getVariablesSet(), outer);
        List<String> names = node.getRowType().getFieldNames();
        if (node instanceof Project project) {
            return new Projection(input, scope, this).project(project.getProjects(), names);
        }
        if (node instanceof Filter filter) {
            return new Projection(input, scope, this).filter(filter.getCondition());
        }
        if (node instanceof Window window) {
            return new Projection(input, scope, this).project(Windows.asExpressions(window), names);
        }
        return calc(((Calc) node).getProgram(), input, scope, names);
    }

    private Rows calc(RexProgram program, Rows input, Scope scope, List<String> names) {
        Rows kept = input;
        RexLocalRef condition = program.getCondition();
        if (condition != null) {
            Refusal.when(program.containsAggs(), "a Calc with both a condition and a window function");
            kept = new Projection(input, scope, this).filter(program.expandLocalRef(condition));
        }
        return new Projection(kept, scope, this).project(program.expandList(program.getProjectList()), names);
    }

    private static long rowCount(@Nullable RexNode count, long otherwise) {
        if (count == null) {
            return otherwise;
        }
        Refusal.when(count instanceof RexDynamicParam, "a parameter in LIMIT or OFFSET");
        if (count instanceof RexLiteral literal
                && Literals.of(literal).value() instanceof Number number
                && number.doubleValue() >= 0
                && number.doubleValue() == Math.rint(number.doubleValue())) {
            return number.doubleValue() >= (double) Long.MAX_VALUE ? Long.MAX_VALUE : number.longValue();
        }
        throw Refusal.of("a LIMIT or OFFSET that is not a whole number");
    }

    private static String construct(RelNode node) {
        Map<Class<?>, String> constructs = Map.of(
                RepeatUnion.class, "WITH RECURSIVE",
                Match.class, "MATCH_RECOGNIZE",
                Sample.class, "TABLESAMPLE",
                Snapshot.class, "FOR SYSTEM_TIME AS OF",
                TableFunctionScan.class, "a table function",
                Collect.class, "a query as an ARRAY, MAP or MULTISET");
        if (node instanceof TableModify modify) {
            return modify.getOperation().name();
        }
        return constructs.entrySet().stream()
                .filter(entry -> entry.getKey().isInstance(node))
                .map(Map.Entry::getValue)
                .findAny()
                .orElse("the relation " + node.getRelTypeName());
    }
}
