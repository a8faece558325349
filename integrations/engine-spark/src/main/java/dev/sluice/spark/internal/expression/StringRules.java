package dev.sluice.spark.internal.expression;

import static dev.sluice.dsl.Expressions.call;
import static dev.sluice.dsl.Expressions.lit;

import dev.sluice.expression.Expression;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Concat;
import org.apache.spark.sql.catalyst.expressions.ConcatWs;
import org.apache.spark.sql.catalyst.expressions.Contains;
import org.apache.spark.sql.catalyst.expressions.EndsWith;
import org.apache.spark.sql.catalyst.expressions.InitCap;
import org.apache.spark.sql.catalyst.expressions.Length;
import org.apache.spark.sql.catalyst.expressions.Like;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.Lower;
import org.apache.spark.sql.catalyst.expressions.OctetLength;
import org.apache.spark.sql.catalyst.expressions.RLike;
import org.apache.spark.sql.catalyst.expressions.RegExpExtract;
import org.apache.spark.sql.catalyst.expressions.RegExpReplace;
import org.apache.spark.sql.catalyst.expressions.StartsWith;
import org.apache.spark.sql.catalyst.expressions.StringInstr;
import org.apache.spark.sql.catalyst.expressions.StringLPad;
import org.apache.spark.sql.catalyst.expressions.StringLocate;
import org.apache.spark.sql.catalyst.expressions.StringRPad;
import org.apache.spark.sql.catalyst.expressions.StringReplace;
import org.apache.spark.sql.catalyst.expressions.StringTrim;
import org.apache.spark.sql.catalyst.expressions.StringTrimLeft;
import org.apache.spark.sql.catalyst.expressions.StringTrimRight;
import org.apache.spark.sql.catalyst.expressions.Substring;
import org.apache.spark.sql.catalyst.expressions.SubstringIndex;
import org.apache.spark.sql.catalyst.expressions.Upper;
import org.apache.spark.sql.catalyst.expressions.objects.StaticInvoke;
import org.apache.spark.sql.catalyst.util.CharVarcharCodegenUtils;
import org.apache.spark.unsafe.types.UTF8String;

/** Functions of strings. {@link SparkTypes} admits only the binary collation. */
final class StringRules {
    private static final int MAX_PATTERN_BYTES = 65_536;

    private StringRules() {}

    static void addTo(Rules rules) {
        rules.rename(StartsWith.class, "starts_with");
        rules.rename(EndsWith.class, "ends_with");
        rules.rename(Contains.class, "contains");
        rules.rename(Length.class, "length");
        rules.rename(OctetLength.class, "octet_length");
        rules.rename(StringInstr.class, "strpos");
        rules.add(Like.class, StringRules::like);
        rules.add(Substring.class, StringRules::substring);
        rules.add(Concat.class, StringRules::concat);
        rules.add(StringTrim.class, (node, translation) -> trim("trim", node, translation));
        rules.add(StringTrimLeft.class, (node, translation) -> trim("ltrim", node, translation));
        rules.add(StringTrimRight.class, (node, translation) -> trim("rtrim", node, translation));
        rules.add(StaticInvoke.class, StringRules::padChar);
        rules.borrow(List.of(
                Upper.class,
                Lower.class,
                InitCap.class,
                StringReplace.class,
                StringLPad.class,
                StringRPad.class,
                StringLocate.class,
                SubstringIndex.class,
                ConcatWs.class,
                RLike.class,
                RegExpExtract.class,
                RegExpReplace.class));
    }

    /** Spark refuses some uses of the escape character, so it gets every pattern that has one. */
    private static Expression like(Like node, Translation translation) {
        return node.right() instanceof Literal literal
                        && literal.value() instanceof UTF8String pattern
                        && pattern.numBytes() <= MAX_PATTERN_BYTES
                        && pattern.toString().indexOf(node.escapeChar()) < 0
                ? call("like", translation.of(node.left()), translation.of(literal), "")
                : translation.borrow(node);
    }

    /** Spark counts a negative start from the end, takes 0 for 1, and allows a negative length. */
    private static Expression substring(Substring node, Translation translation) {
        return node.pos() instanceof Literal pos
                        && pos.value() instanceof Integer start
                        && start >= 0
                        && node.len() instanceof Literal len
                        && len.value() instanceof Integer length
                        && length >= 0
                ? call("substring", translation.of(node.str()), Math.max(start, 1), length)
                : translation.borrow(node);
    }

    /** Spark pads a CHAR column by calling a method. Nothing is known of any other method that it calls. */
    private static Expression padChar(StaticInvoke node, Translation translation) {
        if (!node.staticObject().equals(CharVarcharCodegenUtils.class)) {
            throw new Unsupported("the expression " + node.functionName() + " is not supported");
        }
        return translation.borrow(node);
    }

    /** Spark evaluates every part, even after a null. */
    private static Expression concat(Concat node, Translation translation) {
        return translation.children(node).stream().reduce(Expression::append).orElseGet(() -> lit(""));
    }

    private static Expression trim(
            String function, org.apache.spark.sql.catalyst.expressions.Expression node, Translation translation) {
        return node.children().size() == 1
                ? call(function, translation.operands(node).toArray())
                : translation.borrow(node);
    }
}
