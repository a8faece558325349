package dev.sluice.spark.internal.expression;

import static dev.sluice.dsl.Expressions.call;
import static dev.sluice.dsl.Expressions.coalesce;
import static dev.sluice.dsl.Expressions.lit;
import static scala.jdk.javaapi.CollectionConverters.asJava;

import dev.sluice.expression.Expression;
import dev.sluice.type.Type;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.CaseWhen;
import org.apache.spark.sql.catalyst.expressions.Coalesce;
import org.apache.spark.sql.catalyst.expressions.EqualNullSafe;
import org.apache.spark.sql.catalyst.expressions.EqualTo;
import org.apache.spark.sql.catalyst.expressions.GreaterThan;
import org.apache.spark.sql.catalyst.expressions.GreaterThanOrEqual;
import org.apache.spark.sql.catalyst.expressions.Greatest;
import org.apache.spark.sql.catalyst.expressions.If;
import org.apache.spark.sql.catalyst.expressions.In;
import org.apache.spark.sql.catalyst.expressions.InSet;
import org.apache.spark.sql.catalyst.expressions.IsNotNull;
import org.apache.spark.sql.catalyst.expressions.IsNull;
import org.apache.spark.sql.catalyst.expressions.KnownNotNull;
import org.apache.spark.sql.catalyst.expressions.KnownNullable;
import org.apache.spark.sql.catalyst.expressions.Least;
import org.apache.spark.sql.catalyst.expressions.LessThan;
import org.apache.spark.sql.catalyst.expressions.LessThanOrEqual;
import org.apache.spark.sql.catalyst.expressions.Not;
import org.apache.spark.sql.catalyst.expressions.Or;

/** Comparisons, logic and choices. Both engines put NaN above infinity, take the two zeros as equal, and order text by its bytes. */
final class LogicRules {
    private LogicRules() {}

    static void addTo(Rules rules) {
        rules.add(Alias.class, (node, translation) -> translation.of(node.child()));
        rules.add(KnownNotNull.class, (node, translation) -> translation.of(node.child()));
        rules.add(KnownNullable.class, (node, translation) -> translation.of(node.child()));

        rules.rename(EqualTo.class, "eq");
        rules.add(
                EqualNullSafe.class,
                (node, translation) ->
                        call("is_not_distinct_from", translation.children(node).toArray()));
        rules.rename(LessThan.class, "lt");
        rules.rename(LessThanOrEqual.class, "le");
        rules.rename(GreaterThan.class, "gt");
        rules.rename(GreaterThanOrEqual.class, "ge");
        rules.rename(IsNull.class, "is_null");
        rules.rename(IsNotNull.class, "is_not_null");
        rules.add(Not.class, LogicRules::not);
        rules.add(In.class, LogicRules::in);
        rules.add(InSet.class, LogicRules::inSet);

        rules.add(
                And.class,
                (node, translation) -> call("and", translation.children(node).toArray()));
        rules.add(
                Or.class,
                (node, translation) -> call("or", translation.children(node).toArray()));
        rules.add(
                If.class,
                (node, translation) -> call("case", translation.children(node).toArray()));
        rules.add(
                CaseWhen.class,
                (node, translation) -> call("case", translation.children(node).toArray()));
        rules.add(
                Coalesce.class,
                (node, translation) -> coalesce(translation.children(node).toArray()));
        rules.add(Greatest.class, (node, translation) -> extreme("greatest", node, translation));
        rules.add(Least.class, (node, translation) -> extreme("least", node, translation));
    }

    /** Spark has no operator for {@code <>}, which a scan can test. */
    private static Expression not(Not node, Translation translation) {
        return node.child() instanceof EqualTo equality
                ? call("ne", translation.operands(equality).toArray())
                : translation.of(node.child()).not();
    }

    private static Expression in(In node, Translation translation) {
        requireMembers(node.list().size());
        return call("in", translation.operands(node).toArray());
    }

    private static Expression inSet(InSet node, Translation translation) {
        requireMembers(node.hset().size());
        Type type = SparkTypes.of(node.child().dataType());
        if (type.isFloatingPoint()) {
            // Spark's hash set, and not its comparison, decides about the two zeros.
            return translation.borrow(node);
        }
        List<Expression> members = asJava(node.hset()).stream()
                .map(member -> lit(SparkValues.toSluice(member, type), type))
                .toList();
        return translation.of(node.child()).in(members);
    }

    /** Whether null is in an empty list depends on the session. */
    private static void requireMembers(int count) {
        if (count == 0) {
            throw new Unsupported("IN has an empty list");
        }
    }

    /** Of two zeros, Spark gives the first. */
    private static Expression extreme(
            String function, org.apache.spark.sql.catalyst.expressions.Expression node, Translation translation) {
        return SparkTypes.of(node.dataType()).isFloatingPoint()
                ? translation.borrow(node)
                : call(function, translation.operands(node).toArray());
    }
}
