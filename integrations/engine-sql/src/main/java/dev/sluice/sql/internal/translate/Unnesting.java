package dev.sluice.sql.internal.translate;

import static dev.sluice.sql.internal.algebra.Scalars.call;

import dev.sluice.sql.internal.algebra.Relation;
import dev.sluice.sql.internal.algebra.Relations;
import dev.sluice.sql.internal.algebra.Scalar;
import dev.sluice.sql.internal.algebra.Symbol;
import dev.sluice.type.Type;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.calcite.rel.core.Uncollect;

/** Translates UNNEST. The fields of a struct, and the key and value of a map, become columns. */
final class Unnesting {
    private Unnesting() {}

    static Rows translate(Uncollect uncollect, Rows input, RelationTranslator query) {
        Refusal.when(input.columns().size() != 1, "UNNEST of several arrays");
        List<String> names = uncollect.getRowType().getFieldNames();
        Symbol list = input.columns().get(0);
        Type type = list.type().element();
        boolean spreads = type.kind() == Type.Kind.STRUCT
                && (list.type().kind() == Type.Kind.MAP
                        || uncollect.getItemAliases().isEmpty());
        Symbol element = query.symbol(spreads ? "" : names.get(0), "element", type);
        List<Symbol> columns = new ArrayList<>();
        Map<Symbol, Scalar> fields = new LinkedHashMap<>();
        if (spreads) {
            for (String name : type.fields().names()) {
                Scalar value = call("field", element.reference(), Literals.text(name));
                fields.put(query.symbol(name, value.type()), value);
            }
            columns.addAll(fields.keySet());
        } else {
            columns.add(element);
        }
        Symbol position = uncollect.withOrdinality ? query.symbol("position", Type.BIGINT) : null;
        if (position != null) {
            columns.add(position);
        }
        Refusal.when(columns.size() != names.size(), "UNNEST of a list whose type Calcite does not know");
        return new Rows(
                Relations.extend(new Relation.Unnest(input.relation(), list, element, position), fields), columns);
    }
}
