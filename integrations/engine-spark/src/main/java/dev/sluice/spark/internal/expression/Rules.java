package dev.sluice.spark.internal.expression;

import static dev.sluice.dsl.Expressions.call;

import dev.sluice.expression.Expression;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;

/** Says how each class of Spark's expressions is translated. A class with no rule stays in Spark. Filled once, then only read. */
final class Rules {
    private final Map<Class<?>, BiFunction<Object, Translation, Expression>> byClass = new HashMap<>();

    private Rules() {}

    static Rules all() {
        Rules rules = new Rules();
        LogicRules.addTo(rules);
        ArithmeticRules.addTo(rules);
        DecimalRules.addTo(rules);
        CastRules.addTo(rules);
        StringRules.addTo(rules);
        DateRules.addTo(rules);
        return rules;
    }

    /** The rule must give exactly the type of the node. */
    <E> void add(Class<E> kind, BiFunction<E, Translation, Expression> rule) {
        byClass.put(kind, (node, translation) -> rule.apply(kind.cast(node), translation));
    }

    /** For a built-in function that means the same, of the same arguments. */
    void rename(Class<? extends org.apache.spark.sql.catalyst.expressions.Expression> kind, String function) {
        add(
                kind,
                (node, translation) -> call(function, translation.operands(node).toArray()));
    }

    /** For deterministic classes that are left to a {@link BorrowedFunction}. */
    void borrow(List<Class<? extends org.apache.spark.sql.catalyst.expressions.Expression>> kinds) {
        kinds.forEach(kind -> add(kind, (node, translation) -> translation.borrow(node)));
    }

    Expression apply(org.apache.spark.sql.catalyst.expressions.Expression node, Translation translation) {
        BiFunction<Object, Translation, Expression> rule = byClass.get(node.getClass());
        if (rule == null) {
            throw new Unsupported("the expression " + node.prettyName() + " is not supported");
        }
        return rule.apply(node, translation);
    }
}
