package dev.sluice.sql.internal.translate;

import dev.sluice.connector.Table;
import dev.sluice.sql.internal.algebra.Ordering;
import dev.sluice.sql.internal.algebra.Query;
import dev.sluice.sql.internal.algebra.Relation;
import dev.sluice.sql.internal.algebra.Symbols;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.apache.calcite.rel.RelRoot;
import org.apache.calcite.rel.core.TableScan;
import org.apache.calcite.rel.type.RelDataTypeSystem;
import org.jspecify.annotations.Nullable;

/** Turns the root of a Calcite plan into a query. */
public final class Translator {
    private Translator() {}

    /** For a plan whose tables unwrap to the engine's, as an {@link EngineTable} does. */
    public static Query translate(RelRoot root) {
        return translate(root, Translator::unwrap);
    }

    public static @Nullable Table unwrap(TableScan scan) {
        return scan.getTable().unwrap(Table.class);
    }

    public static Query translate(RelRoot root, Function<TableScan, @Nullable Table> tables) {
        Symbols symbols = new Symbols();
        RelDataTypeSystem typeSystem = root.rel.getCluster().getTypeFactory().getTypeSystem();
        Rows rows = new RelationTranslator(symbols, tables, new Casts(typeSystem)).translate(root.rel, null);
        List<Ordering> order = rows.order(root.collation);
        Relation relation = rows.relation();
        if (!order.isEmpty() && !isSorted(relation, order)) {
            relation = new Relation.Sort(relation, order, 0, Relation.Sort.ALL);
        }
        return new Query(relation, rows.columns(root.fields.leftList()), distinct(root.fields.rightList()), symbols);
    }

    /** A host's optimizer may have dropped a sort, because it takes the rows to be in order already. */
    private static boolean isSorted(Relation relation, List<Ordering> order) {
        return relation instanceof Relation.Sort sort && sort.order().equals(order);
    }

    /** SQL lets the columns of a result share a name, and the engine does not. */
    private static List<String> distinct(List<String> names) {
        Set<String> taken = new HashSet<>(names);
        Set<String> distinct = new LinkedHashSet<>();
        for (String name : names) {
            if (!distinct.add(name)) {
                int suffix = 2;
                while (!taken.add(name + "_" + suffix)) {
                    suffix++;
                }
                distinct.add(name + "_" + suffix);
            }
        }
        return List.copyOf(distinct);
    }
}
