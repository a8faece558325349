package dev.sluice.sql.internal.translate;

import dev.sluice.sql.internal.algebra.Relation;
import dev.sluice.sql.internal.algebra.Relations;
import dev.sluice.sql.internal.algebra.Scalar;
import dev.sluice.sql.internal.algebra.Symbol;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;

/** Translates one step that computes expressions over its input, after the windows that they need. One thread, one use. */
final class Projection {
    private final Rows input;
    private final RelationTranslator query;
    private final Windows windows;
    private final ScalarTranslator scalars;

    Projection(Rows input, Scope scope, RelationTranslator query) {
        this.input = input;
        this.query = query;
        this.windows = new Windows(input, scope, query);
        this.scalars = new ScalarTranslator(scope, query, windows);
    }

    Rows project(List<RexNode> expressions, List<String> names) {
        List<Scalar> values = new ArrayList<>();
        for (RexNode expression : expressions) {
            windows.nameNext(expression instanceof RexOver ? names.get(values.size()) : "");
            values.add(scalars.translate(expression));
        }
        Relation windowed = windows.relation();
        Columns columns = new Columns(Relations.concat(input.columns(), windows.results()), query);
        List<Symbol> outputs = IntStream.range(0, values.size())
                .mapToObj(i -> columns.of(values.get(i), names.get(i)))
                .toList();
        return new Rows(columns.addTo(windowed), outputs);
    }

    Rows filter(RexNode condition) {
        Scalar translated = scalars.condition(condition);
        return input.with(Relations.filter(windows.relation(), List.of(translated)));
    }
}
