package dev.sluice.spark.internal.step;

import static dev.sluice.dsl.Expressions.col;
import static dev.sluice.dsl.Expressions.count;
import static scala.jdk.javaapi.CollectionConverters.asJava;

import dev.sluice.dsl.PlanBuilder;
import dev.sluice.expression.Aggregate;
import dev.sluice.expression.Expression;
import dev.sluice.spark.internal.expression.Attributes;
import dev.sluice.spark.internal.expression.SparkExpressions;
import dev.sluice.spark.internal.expression.Unsupported;
import dev.sluice.type.RowType;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.Complete$;
import org.apache.spark.sql.catalyst.expressions.aggregate.DeclarativeAggregate;
import org.apache.spark.sql.catalyst.expressions.aggregate.Final$;
import org.apache.spark.sql.catalyst.expressions.aggregate.PartialMerge$;
import org.apache.spark.sql.execution.aggregate.HashAggregateExec;
import scala.collection.Seq;

/**
 * A hash aggregate in any mode. Whichever half of an aggregation this is, the other may run in Spark, so it takes and gives
 * Spark's own buffers. It gives each key once even as a partial aggregate, which the plans for DISTINCT rely on.
 */
public final class AggregateStep implements Step {
    private static final long serialVersionUID = 1;

    private final Seq<Attribute> childOutput;
    private final Seq<NamedExpression> keys;
    private final Seq<AggregateExpression> calls;
    private final Seq<Attribute> callResults;
    private final Seq<NamedExpression> results;

    private AggregateStep(HashAggregateExec operator) {
        this.childOutput = operator.child().output().toList();
        this.keys = operator.groupingExpressions().toList();
        this.calls = operator.aggregateExpressions().toList();
        this.callResults = operator.aggregateAttributes().toList();
        this.results = operator.resultExpressions().toList();
        // Buffers take their ids when first asked for. An executor counts ids anew, and might give one that a key has.
        asJava(calls).forEach(call -> call.aggregateFunction().aggBufferAttributes());
    }

    /** What is not supported is found by {@link #after}. */
    public static Step of(HashAggregateExec operator) {
        return new AggregateStep(operator);
    }

    @Override
    public PlanBuilder after(PlanBuilder input) {
        RowType type = input.outputType();
        Iterator<Expression> incoming = incomingBuffers().iterator();
        Buffers buffers = new Buffers();
        List<List<Expression>> filled = new ArrayList<>();
        for (AggregateExpression call : asJava(calls)) {
            filled.add(merges(call) ? buffers.merge(call.aggregateFunction(), incoming) : buffers.update(call, type));
        }
        PlanBuilder groups = group(input, buffers.aggregates());
        boolean finishes = asJava(calls).stream().allMatch(AggregateStep::finishes);
        return finishes ? finish(groups, filled) : passOn(groups, filled);
    }

    private static boolean merges(AggregateExpression call) {
        return call.mode().equals(PartialMerge$.MODULE$) || call.mode().equals(Final$.MODULE$);
    }

    private static boolean finishes(AggregateExpression call) {
        return call.mode().equals(Complete$.MODULE$) || call.mode().equals(Final$.MODULE$);
    }

    /** The buffers to merge are the child's last columns. Their ids need not be those that the functions know them by. */
    private List<Expression> incomingBuffers() {
        int count = asJava(calls).stream()
                .filter(AggregateStep::merges)
                .mapToInt(call -> call.aggregateFunction().aggBufferAttributes().size())
                .sum();
        List<Attribute> columns = asJava(childOutput);
        return distinctNames(columns.subList(columns.size() - count, columns.size())).stream()
                .map(Expression::column)
                .toList();
    }

    private PlanBuilder group(PlanBuilder input, List<Aggregate> aggregates) {
        RowType type = input.outputType();
        Map<String, Expression> columns = columns(type.names());
        Set<String> names = new LinkedHashSet<>();
        for (NamedExpression key : asJava(keys)) {
            String name = Attributes.name(key.toAttribute());
            names.add(name);
            columns.put(name, translate(key, type));
        }
        boolean computesKeys = !asJava(keys).stream().allMatch(Attribute.class::isInstance);
        return (computesKeys ? project(input, columns) : input)
                .aggregate(List.copyOf(names), names.isEmpty() && aggregates.isEmpty() ? List.of(count()) : aggregates);
    }

    /** The output is the keys and then the buffers, by position. */
    private PlanBuilder passOn(PlanBuilder groups, List<List<Expression>> buffers) {
        List<Attribute> output =
                asJava(results).stream().map(NamedExpression::toAttribute).toList();
        Map<String, Expression> columns = new LinkedHashMap<>();
        for (int i = 0; i < keys.size(); i++) {
            columns.put(
                    Attributes.name(output.get(i)),
                    col(Attributes.name(keys.apply(i).toAttribute())));
        }
        Iterator<String> names =
                distinctNames(output.subList(keys.size(), output.size())).iterator();
        buffers.forEach(buffer -> buffer.forEach(column -> columns.put(names.next(), column)));
        return project(groups, columns);
    }

    /** Each function has an expression of its own that turns its buffer into its result. */
    private PlanBuilder finish(PlanBuilder groups, List<List<Expression>> buffers) {
        List<String> keyNames = asJava(keys).stream()
                .map(key -> Attributes.name(key.toAttribute()))
                .toList();
        Map<String, Expression> columns = columns(keyNames);
        List<DeclarativeAggregate> functions = asJava(calls).stream()
                .map(call -> (DeclarativeAggregate) call.aggregateFunction())
                .toList();
        Iterator<String> names = distinctNames(functions.stream()
                        .flatMap(function -> asJava(function.aggBufferAttributes()).stream())
                        .toList())
                .iterator();
        buffers.forEach(buffer -> buffer.forEach(column -> columns.put(names.next(), column)));
        PlanBuilder buffered = project(groups, columns);

        Map<String, Expression> values = columns(keyNames);
        for (int i = 0; i < functions.size(); i++) {
            values.put(
                    Attributes.name(callResults.apply(i)),
                    SparkExpressions.of(functions.get(i).evaluateExpression(), buffered.outputType()));
        }
        PlanBuilder evaluated = project(buffered, values);

        Map<String, Expression> output = new LinkedHashMap<>();
        for (NamedExpression result : asJava(results)) {
            output.put(Attributes.name(result.toAttribute()), translate(result, evaluated.outputType()));
        }
        return project(evaluated, output);
    }

    /** Two calls of one function object have buffers with the same ids, which only their positions tell apart. */
    private static List<String> distinctNames(List<? extends Attribute> buffers) {
        List<String> names = buffers.stream().map(Attributes::name).distinct().toList();
        if (names.size() < buffers.size()) {
            throw new Unsupported("two aggregates share a buffer's name");
        }
        return names;
    }

    private static Expression translate(NamedExpression named, RowType input) {
        return SparkExpressions.of((org.apache.spark.sql.catalyst.expressions.Expression) named, input);
    }

    private static Map<String, Expression> columns(List<String> names) {
        Map<String, Expression> columns = new LinkedHashMap<>();
        names.forEach(name -> columns.put(name, col(name)));
        return columns;
    }

    private static PlanBuilder project(PlanBuilder input, Map<String, Expression> columns) {
        return input.project(columns.entrySet().stream()
                .map(column -> column.getValue().as(column.getKey()))
                .toList());
    }
}
