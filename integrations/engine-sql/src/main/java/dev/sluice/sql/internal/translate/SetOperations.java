package dev.sluice.sql.internal.translate;

import dev.sluice.sql.internal.algebra.EngineTypes;
import dev.sluice.sql.internal.algebra.Relation;
import dev.sluice.sql.internal.algebra.Relations;
import dev.sluice.sql.internal.algebra.Scalar;
import dev.sluice.sql.internal.algebra.Symbol;
import dev.sluice.type.Type;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.SetOp;
import org.apache.calcite.rel.type.RelDataTypeField;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.jspecify.annotations.Nullable;

/** Translates UNION, INTERSECT and EXCEPT, whose inputs meet in the engine's common types. */
final class SetOperations {
    private SetOperations() {}

    static Rows translate(SetOp operation, @Nullable Scope outer, RelationTranslator query) {
        List<RelNode> nodes = operands(operation);
        List<Rows> inputs = new ArrayList<>();
        for (RelNode node : nodes) {
            inputs.add(query.translate(node, outer));
        }
        List<Symbol> outputs = new ArrayList<>();
        for (RelDataTypeField field : operation.getRowType().getFieldList()) {
            List<Type> types = IntStream.range(0, nodes.size())
                    .filter(i -> !isBareNull(nodes.get(i), field.getIndex()))
                    .mapToObj(i -> inputs.get(i).columns().get(field.getIndex()).type())
                    .distinct()
                    .toList();
            outputs.add(query.symbol(field.getName(), types.isEmpty() ? Type.VARCHAR : EngineTypes.common(types)));
        }
        List<Rows> converted = IntStream.range(0, nodes.size())
                .mapToObj(i -> convert(nodes.get(i), inputs.get(i), outputs, query))
                .toList();
        return new Rows(
                new Relation.SetOperation(
                        Relation.SetOperation.Kind.valueOf(operation.kind.name()),
                        operation.all,
                        converted.stream().map(Rows::relation).toList(),
                        converted.stream().map(Rows::columns).toList(),
                        outputs),
                outputs);
    }

    /** Calcite nests a chain to the left, one level for each operand. */
    private static List<RelNode> operands(SetOp operation) {
        Deque<RelNode> operands = new ArrayDeque<>(operation.getInputs());
        while (operands.getFirst().stripped() instanceof SetOp first
                && first.kind == operation.kind
                && first.all == operation.all) {
            operands.removeFirst();
            for (int i = first.getInputs().size() - 1; i >= 0; i--) {
                operands.addFirst(first.getInput(i));
            }
        }
        return List.copyOf(operands);
    }

    private static Rows convert(RelNode node, Rows input, List<Symbol> outputs, RelationTranslator query) {
        Map<Symbol, Scalar> casts = new LinkedHashMap<>();
        List<Symbol> columns = new ArrayList<>(input.columns());
        for (int field = 0; field < columns.size(); field++) {
            Symbol column = columns.get(field);
            Type type = outputs.get(field).type();
            if (!column.type().equals(type)) {
                columns.set(field, query.symbol(column.name(), type));
                casts.put(
                        columns.get(field), Casts.to(isBareNull(node, field) ? Nulls.BARE : column.reference(), type));
            }
        }
        return new Rows(Relations.extend(input.relation(), casts), columns);
    }

    private static boolean isBareNull(RelNode node, int field) {
        return SqlTypeUtil.isNull(node.getRowType().getFieldList().get(field).getType());
    }
}
