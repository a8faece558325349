package dev.sluice.sql.internal.algebra;

import dev.sluice.type.RowType;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/** Makes relations, and looks into them. */
public final class Relations {
    private Relations() {}

    /** The input itself, if there is no condition. */
    public static Relation filter(Relation input, Collection<Scalar> conditions) {
        Scalar condition = Scalars.and(conditions);
        return condition.equals(Scalars.TRUE) ? input : new Relation.Filter(input, condition);
    }

    /** The input itself, if there is no column to add. */
    public static Relation extend(Relation input, Map<Symbol, Scalar> columns) {
        return columns.isEmpty() ? input : new Relation.Extend(input, columns);
    }

    /** The same step, over what {@code rule} makes of each input. */
    public static Relation mapInputs(Relation relation, UnaryOperator<Relation> rule) {
        List<Relation> inputs = new ArrayList<>();
        for (Relation input : relation.inputs()) {
            inputs.add(rule.apply(input));
        }
        return relation.with(inputs, scalar -> scalar);
    }

    /** The scalars of this one step. */
    public static List<Scalar> scalars(Relation relation) {
        List<Scalar> scalars = new ArrayList<>();
        relation.with(relation.inputs(), scalar -> {
            scalars.add(scalar);
            return scalar;
        });
        return scalars;
    }

    public static RowType rowType(List<Symbol> symbols) {
        return RowType.of(names(symbols), symbols.stream().map(Symbol::type).toList());
    }

    public static List<String> names(List<Symbol> symbols) {
        return symbols.stream().map(Symbol::name).toList();
    }

    public static <T> List<T> concat(Collection<? extends T> first, Collection<? extends T> second) {
        List<T> all = new ArrayList<>(first);
        all.addAll(second);
        return all;
    }

    static <T> Map<Symbol, T> mapValues(Map<Symbol, T> map, UnaryOperator<T> rule) {
        Map<Symbol, T> mapped = new LinkedHashMap<>();
        map.forEach((symbol, value) -> mapped.put(symbol, rule.apply(value)));
        return mapped;
    }
}
