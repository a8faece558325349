package dev.sluice.internal.project;

import dev.sluice.expression.Expression;
import dev.sluice.internal.evaluate.ConstantFolder;
import dev.sluice.internal.evaluate.Term;
import dev.sluice.internal.expression.SyntaxText;
import dev.sluice.internal.function.Binder;
import dev.sluice.internal.operator.BuiltInNode;
import dev.sluice.internal.operator.RuntimeFilter;
import dev.sluice.internal.operator.UnaryNode;
import dev.sluice.internal.tree.Trees;
import dev.sluice.plan.Pipeline;
import dev.sluice.plan.PipelineBuilder;
import dev.sluice.plan.PlanNode;
import dev.sluice.type.RowType;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Computes a column from each of a list of expressions. Immutable. */
public final class ProjectNode extends UnaryNode {
    private final List<Expression> written;
    private final List<Term> columns;

    private ProjectNode(PlanNode source, List<Expression> written, List<Term> columns, RowType outputType) {
        super(source, outputType);
        this.written = written;
        this.columns = columns;
    }

    public static PlanNode of(PlanNode source, List<Expression> columns) {
        List<Term> terms = columns.stream()
                .map(column -> Binder.bind(Trees.of(column), source.outputType()))
                .toList();
        RowType outputType = RowType.of(
                columns.stream().map(Expression::name).toList(),
                terms.stream().map(Term::type).toList());
        return new ProjectNode(source, List.copyOf(columns), terms, outputType);
    }

    List<Term> columns() {
        return columns;
    }

    /** A stand-in under the same label, which is only good for compiling. */
    ProjectNode computing(Map<String, Term> others) {
        List<Term> terms = List.copyOf(others.values());
        RowType type = RowType.of(
                List.copyOf(others.keySet()), terms.stream().map(Term::type).toList());
        return new ProjectNode(source, written, terms, type);
    }

    @Override
    public String label() {
        String text = written.stream().map(Expression::toString).collect(Collectors.joining(", "));
        return "Project[" + SyntaxText.shortened(text) + "]";
    }

    @Override
    public PlanNode prune(Set<String> needed) {
        List<String> names = new ArrayList<>();
        List<Expression> keptWritten = new ArrayList<>();
        List<Term> kept = new ArrayList<>();
        Set<String> read = new HashSet<>();
        for (int i = 0; i < columns.size(); i++) {
            if (needed.contains(outputType().name(i))) {
                names.add(outputType().name(i));
                keptWritten.add(written.get(i));
                kept.add(columns.get(i));
                columns.get(i).addColumnsTo(read);
            }
        }
        return new ProjectNode(
                BuiltInNode.prune(source, read), keptWritten, kept, outputType().select(names));
    }

    @Override
    public PlanNode accept(RuntimeFilter filter) {
        Term column = columns.get(outputType().indexOf(filter.column()));
        if (column.form() != Term.Form.COLUMN) {
            return this;
        }
        return new ProjectNode(BuiltInNode.push(source, filter.renamed(column.name())), written, columns, outputType());
    }

    @Override
    public boolean canDrain() {
        return true;
    }

    @Override
    public Pipeline addTo(PipelineBuilder builder) {
        List<Term> folded = ConstantFolder.fold(columns, builder.task());
        RowType inputType = source.outputType();
        return builder.compile(source)
                .add("Project", context -> new ProjectOperator(context, inputType, folded, outputType()));
    }
}
