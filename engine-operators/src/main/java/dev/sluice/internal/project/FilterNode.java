package dev.sluice.internal.project;

import dev.sluice.connector.ColumnFilter;
import dev.sluice.expression.Expression;
import dev.sluice.internal.evaluate.ColumnFilters;
import dev.sluice.internal.evaluate.ConstantFolder;
import dev.sluice.internal.evaluate.Term;
import dev.sluice.internal.expression.Syntax;
import dev.sluice.internal.expression.SyntaxText;
import dev.sluice.internal.filter.ColumnOrder;
import dev.sluice.internal.function.Binder;
import dev.sluice.internal.operator.BuiltInNode;
import dev.sluice.internal.operator.RuntimeFilter;
import dev.sluice.internal.operator.UnaryNode;
import dev.sluice.internal.scan.ScanNode;
import dev.sluice.internal.tree.Trees;
import dev.sluice.plan.Pipeline;
import dev.sluice.plan.PipelineBuilder;
import dev.sluice.plan.PlanNode;
import dev.sluice.type.RowType;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Keeps the rows for which a predicate is true. Above a scan, it has the scan enforce all that a scan can. Immutable. */
public final class FilterNode extends UnaryNode {
    private final Term predicate;
    private final String text;

    private FilterNode(PlanNode source, Term predicate, String text, RowType outputType) {
        super(source, outputType);
        this.predicate = predicate;
        this.text = text;
    }

    public static PlanNode of(PlanNode source, Expression predicate) {
        Syntax syntax = Trees.of(predicate);
        Term condition = Binder.bindCondition(syntax, source.outputType());
        String text = SyntaxText.redacted(syntax);
        if (!(source instanceof FilterNode earlier)) {
            return new FilterNode(source, condition, text, source.outputType());
        }
        // Stacked filters become one, so that each of them can reach a scan.
        List<Term> conjuncts = new ArrayList<>(conjunctsOf(earlier.predicate));
        conjuncts.addAll(conjunctsOf(condition));
        return new FilterNode(
                earlier.source,
                Term.special(Term.Form.AND, condition.type(), conjuncts),
                SyntaxText.shortened(earlier.text + ", " + text),
                earlier.outputType());
    }

    @Override
    public String label() {
        return "Filter[" + text + "]";
    }

    @Override
    public PlanNode prune(Set<String> needed) {
        RowType kept = outputType()
                .select(outputType().names().stream().filter(needed::contains).toList());
        return new FilterNode(BuiltInNode.prune(source, columnsRead(kept, List.of(predicate))), predicate, text, kept);
    }

    @Override
    public PlanNode accept(RuntimeFilter filter) {
        return new FilterNode(BuiltInNode.push(source, filter), predicate, text, outputType());
    }

    @Override
    public boolean canDrain() {
        return true;
    }

    @Override
    public Pipeline addTo(PipelineBuilder builder) {
        List<ColumnFilter> filters = new ArrayList<>();
        List<ColumnOrder> orders = new ArrayList<>();
        List<Term> conditions = new ArrayList<>();
        for (Term conjunct : ConstantFolder.fold(conjunctsOf(predicate), builder.task())) {
            ColumnFilter filter = ColumnFilters.of(conjunct);
            ColumnOrder order = source instanceof ScanNode ? ColumnFilters.orderOf(conjunct) : null;
            if (filter != null) {
                ColumnFilters.add(filters, filter);
            } else if (order != null) {
                orders.add(order);
            } else if (!Boolean.TRUE.equals(conjunct.value())) {
                conditions.add(conjunct);
            }
        }
        if (source instanceof ScanNode scan && !(filters.isEmpty() && orders.isEmpty())) {
            PlanNode filtered = scan.filtered(filters, orders, columnsRead(outputType(), conditions));
            return addOperator(builder, filtered, List.of(), conditions);
        }
        return addOperator(builder, source, filters, conditions);
    }

    private Pipeline addOperator(
            PipelineBuilder builder, PlanNode input, List<ColumnFilter> filters, List<Term> conditions) {
        Pipeline pipeline = builder.compile(input);
        RowType inputType = input.outputType();
        if (filters.isEmpty() && conditions.isEmpty() && inputType.equals(outputType())) {
            return pipeline;
        }
        return pipeline.add(
                "Filter", context -> new FilterOperator(context, inputType, filters, conditions, outputType()));
    }

    private static List<Term> conjunctsOf(Term condition) {
        return condition.form() == Term.Form.AND ? condition.arguments() : List.of(condition);
    }

    private static Set<String> columnsRead(RowType output, List<Term> conditions) {
        Set<String> columns = new HashSet<>(output.names());
        conditions.forEach(condition -> condition.addColumnsTo(columns));
        return columns;
    }
}
