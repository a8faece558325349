package dev.sluice.spark.internal.expression;

import static scala.jdk.javaapi.CollectionConverters.asJava;

import dev.sluice.type.Type;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.BinaryArithmetic;
import org.apache.spark.sql.catalyst.expressions.BinaryComparison;
import org.apache.spark.sql.catalyst.expressions.CaseWhen;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.Coalesce;
import org.apache.spark.sql.catalyst.expressions.Concat;
import org.apache.spark.sql.catalyst.expressions.DateAdd;
import org.apache.spark.sql.catalyst.expressions.DateDiff;
import org.apache.spark.sql.catalyst.expressions.DateSub;
import org.apache.spark.sql.catalyst.expressions.DivModLike;
import org.apache.spark.sql.catalyst.expressions.GetDateField;
import org.apache.spark.sql.catalyst.expressions.Greatest;
import org.apache.spark.sql.catalyst.expressions.If;
import org.apache.spark.sql.catalyst.expressions.In;
import org.apache.spark.sql.catalyst.expressions.InSet;
import org.apache.spark.sql.catalyst.expressions.IsNotNull;
import org.apache.spark.sql.catalyst.expressions.IsNull;
import org.apache.spark.sql.catalyst.expressions.Least;
import org.apache.spark.sql.catalyst.expressions.Length;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.Lower;
import org.apache.spark.sql.catalyst.expressions.Not;
import org.apache.spark.sql.catalyst.expressions.Or;
import org.apache.spark.sql.catalyst.expressions.Pmod;
import org.apache.spark.sql.catalyst.expressions.String2TrimExpression;
import org.apache.spark.sql.catalyst.expressions.StringPredicate;
import org.apache.spark.sql.catalyst.expressions.Substring;
import org.apache.spark.sql.catalyst.expressions.UnscaledValue;
import org.apache.spark.sql.catalyst.expressions.Upper;

/** Knows the expressions that raise no error for any row. It never looks at the value of a literal. */
final class Failures {
    private static final List<Class<?>> HARMLESS = List.of(
            Attribute.class,
            Literal.class,
            Alias.class,
            BinaryComparison.class,
            And.class,
            Or.class,
            Not.class,
            IsNull.class,
            IsNotNull.class,
            In.class,
            InSet.class,
            If.class,
            CaseWhen.class,
            Coalesce.class,
            Greatest.class,
            Least.class,
            StringPredicate.class,
            Substring.class,
            Length.class,
            Concat.class,
            Upper.class,
            Lower.class,
            String2TrimExpression.class,
            GetDateField.class,
            DateAdd.class,
            DateSub.class,
            DateDiff.class,
            UnscaledValue.class);

    private Failures() {}

    static boolean mayFail(org.apache.spark.sql.catalyst.expressions.Expression node) {
        return !isHarmless(node) || asJava(node.children()).stream().anyMatch(Failures::mayFail);
    }

    private static boolean isHarmless(org.apache.spark.sql.catalyst.expressions.Expression node) {
        if (node instanceof Cast cast) {
            return CastRules.alwaysFits(SparkTypes.of(cast.child().dataType()), SparkTypes.of(cast.dataType()));
        }
        if (node instanceof BinaryArithmetic arithmetic) {
            return !arithmetic.failOnError() || (!(node instanceof DivModLike) && hasRoom(arithmetic));
        }
        return HARMLESS.stream().anyMatch(kind -> kind.isInstance(node));
    }

    private static boolean hasRoom(BinaryArithmetic node) {
        Type type = SparkTypes.of(node.dataType());
        return !(node instanceof Pmod)
                && (type.isFloatingPoint()
                        || (type.kind() == Type.Kind.DECIMAL && type.precision() < Type.MAX_PRECISION));
    }
}
