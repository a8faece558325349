package dev.sluice.spark.internal.expression;

import static dev.sluice.dsl.Expressions.and;
import static dev.sluice.dsl.Expressions.col;
import static dev.sluice.dsl.Expressions.lit;
import static dev.sluice.dsl.Expressions.when;
import static scala.jdk.javaapi.CollectionConverters.asJava;

import dev.sluice.expression.Expression;
import dev.sluice.type.RowType;
import dev.sluice.type.Type;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeReference;
import org.apache.spark.sql.catalyst.expressions.BinaryArithmetic;
import org.apache.spark.sql.catalyst.expressions.DivModLike;
import org.apache.spark.sql.catalyst.expressions.Literal;

/** The translation of one tree, which the {@link Rules} ask for the operands of their nodes. For one thread. */
final class Translation {
    private static final Rules RULES = Rules.all();

    private final RowType input;

    /** Rules use an operand more than once, which would otherwise take exponential time. */
    private final IdentityHashMap<Object, Expression> done = new IdentityHashMap<>();

    Translation(RowType input) {
        this.input = input;
    }

    Expression of(org.apache.spark.sql.catalyst.expressions.Expression node) {
        Expression known = done.get(node);
        if (known == null) {
            Type type = SparkTypes.of(node.dataType());
            if (node instanceof AttributeReference attribute) {
                known = column(attribute);
            } else if (node instanceof Literal literal) {
                known = lit(SparkValues.toSluice(literal.value(), type), type);
            } else {
                known = RULES.apply(node, this);
            }
            done.put(node, known);
        }
        return known;
    }

    /** The children of a node that decides by itself which of them to evaluate. */
    List<Expression> children(org.apache.spark.sql.catalyst.expressions.Expression node) {
        return asJava(node.children()).stream().map(this::of).toList();
    }

    /** The children of a function. */
    List<Expression> operands(org.apache.spark.sql.catalyst.expressions.Expression node) {
        return IntStream.range(0, node.children().size())
                .mapToObj(index -> operand(node, index))
                .toList();
    }

    /** Spark stops at the first null operand, where Sluice evaluates all. So one that may fail is kept from such rows. */
    Expression operand(org.apache.spark.sql.catalyst.expressions.Expression node, int index) {
        var children = asJava(node.children());
        Expression operand = of(children.get(index));
        // A divisor is evaluated before its dividend.
        var earlier = node instanceof DivModLike ? children.subList(index + 1, 2) : children.subList(0, index);
        if (earlier.isEmpty() || !Failures.mayFail(children.get(index))) {
            return operand;
        }
        if (!node.nullIntolerant()) {
            throw new Unsupported(node.prettyName() + " has an argument that may fail");
        }
        return wherePresent(earlier, operand);
    }

    /** The node as Spark's own code computes it, from operands that Sluice computes. */
    Expression borrow(org.apache.spark.sql.catalyst.expressions.Expression node) {
        return BorrowedFunction.of(node, this);
    }

    private Expression column(Attribute attribute) {
        String name = Attributes.name(attribute);
        if (!input.contains(name) || !input.type(name).equals(SparkTypes.of(attribute.dataType()))) {
            throw new Unsupported("the input has no column " + attribute + " of that type");
        }
        return col(name);
    }

    private Expression wherePresent(
            List<org.apache.spark.sql.catalyst.expressions.Expression> nodes, Expression value) {
        Set<Expression> tested = new LinkedHashSet<>();
        nodes.forEach(node -> addSourcesOfNull(node, tested));
        return tested.isEmpty()
                ? value
                : when(and(tested.stream().map(Expression::isNotNull).toArray(Expression[]::new)), value)
                        .end();
    }

    /** Looks through arithmetic, in the order of evaluation, so that a long sum is not repeated whole at each of its terms. */
    private void addSourcesOfNull(org.apache.spark.sql.catalyst.expressions.Expression node, Set<Expression> sources) {
        if (node instanceof BinaryArithmetic arithmetic && arithmetic.failOnError()) {
            boolean divides = node instanceof DivModLike;
            addSourcesOfNull(divides ? arithmetic.right() : arithmetic.left(), sources);
            addSourcesOfNull(divides ? arithmetic.left() : arithmetic.right(), sources);
        } else if (node.nullable()) {
            sources.add(of(node));
        }
    }
}
