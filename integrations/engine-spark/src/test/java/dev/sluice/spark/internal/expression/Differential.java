package dev.sluice.spark.internal.expression;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static scala.jdk.javaapi.CollectionConverters.asJava;
import static scala.jdk.javaapi.CollectionConverters.asScala;

import dev.sluice.Engine;
import dev.sluice.dsl.PlanBuilder;
import dev.sluice.error.SluiceException;
import dev.sluice.expression.Expression;
import dev.sluice.task.Task;
import dev.sluice.type.RowType;
import dev.sluice.type.Type;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.SparkConf;
import org.apache.spark.SparkThrowable;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.analysis.Analyzer;
import org.apache.spark.sql.catalyst.analysis.FunctionRegistry;
import org.apache.spark.sql.catalyst.catalog.InMemoryCatalog;
import org.apache.spark.sql.catalyst.catalog.SessionCatalog;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.BindReferences;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.package$;
import org.apache.spark.sql.catalyst.optimizer.ConstantFolding;
import org.apache.spark.sql.catalyst.optimizer.ReplaceExpressions;
import org.apache.spark.sql.catalyst.parser.CatalystSqlParser;
import org.apache.spark.sql.catalyst.plans.logical.LocalRelation;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.types.DataTypeUtils;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.StructType;
import org.assertj.core.api.SoftAssertions;
import scala.Option;
import scala.runtime.BoxedUnit;

/** Compares expressions with Spark's interpreter, over every pair of edge values and some random rows. It needs no session. */
final class Differential {
    private static final Analyzer ANALYZER = new Analyzer(new SessionCatalog(
            new InMemoryCatalog(new SparkConf(), new Configuration(false)), FunctionRegistry.builtin()));
    private static final int RANDOM_ROWS = 200;

    /** A failing row takes a task of its own. */
    private static final int FAILING_ROWS = 4;

    private final Engine engine;
    private final SoftAssertions softly;
    private final String label;
    private final SQLConf settings = new SQLConf();
    private final List<Attribute> columns;
    private final RowType type;
    private final List<Object[]> rows;

    /** The columns are as in CREATE TABLE, and each setting is a key, an equals sign and a value. */
    Differential(Engine engine, SoftAssertions softly, String columns, String... settings) {
        this.engine = engine;
        this.softly = softly;
        this.label = columns + " " + List.of(settings);
        this.columns = List.copyOf(asJava(DataTypeUtils.toAttributes(StructType.fromDDL(columns))));
        this.type = Attributes.rowType(asScala(this.columns));
        this.rows = rows();
        this.settings.setConfString("spark.sql.session.timeZone", "America/Los_Angeles");
        for (String setting : settings) {
            this.settings.setConfString(
                    setting.substring(0, setting.indexOf('=')), setting.substring(setting.indexOf('=') + 1));
        }
    }

    Attribute column(int index) {
        return columns.get(index);
    }

    org.apache.spark.sql.catalyst.expressions.Expression parse(String sql) {
        return SQLConf.withExistingConf(settings, () -> {
            Alias named = new Alias(
                    new CatalystSqlParser().parseExpression(sql),
                    "result",
                    NamedExpression.newExprId(),
                    asScala(List.<String>of()).toSeq(),
                    Option.empty(),
                    asScala(List.<String>of()).toSeq());
            LogicalPlan plan = ANALYZER.execute(new Project(
                    asScala(List.<NamedExpression>of(named)).toSeq(),
                    new LocalRelation(
                            asScala(columns).toSeq(),
                            asScala(List.<InternalRow>of()).toSeq(),
                            false,
                            Option.empty())));
            ANALYZER.checkAnalysis(plan);
            return ConstantFolding.apply(ReplaceExpressions.apply(plan))
                    .expressions()
                    .head();
        });
    }

    Expression translate(org.apache.spark.sql.catalyst.expressions.Expression expression) {
        return SparkExpressions.of(expression, type);
    }

    void check(String... expressions) {
        for (String sql : expressions) {
            check(parse(sql));
        }
    }

    void check(org.apache.spark.sql.catalyst.expressions.Expression expression) {
        check(expression, FAILING_ROWS);
    }

    /** Leaves out the rows on which Spark fails, since a tree may have several errors for one row. */
    void checkValues(String sql) {
        check(parse(sql), 0);
    }

    private void check(org.apache.spark.sql.catalyst.expressions.Expression expression, int failingRows) {
        softly.assertThatCode(() -> SQLConf.withExistingConf(settings, () -> compare(expression, failingRows)))
                .as("%s over %s", expression, label)
                .doesNotThrowAnyException();
    }

    private BoxedUnit compare(org.apache.spark.sql.catalyst.expressions.Expression expression, int failingRows) {
        Expression ours = translate(expression).as("result");
        Type result = SparkTypes.of(expression.dataType());
        var bound = BindReferences.bindReference(
                expression, package$.MODULE$.AttributeSeq(asScala(columns).toSeq()), false);
        List<List<Object>> good = new ArrayList<>();
        List<Object> expected = new ArrayList<>();
        int failing = 0;
        for (Object[] row : rows) {
            List<Object> values = new ArrayList<>();
            for (int i = 0; i < row.length; i++) {
                values.add(SparkValues.toSluice(row[i], type.type(i)));
            }
            Object[] value = new Object[1];
            Throwable sparks = catchThrowable(() -> value[0] = bound.eval(new GenericInternalRow(row)));
            if (sparks == null) {
                good.add(values);
                expected.add(SparkValues.toSluice(value[0], result));
            } else if (failing++ < failingRows) {
                Throwable error = catchThrowable(() -> run(ours, List.of(values), result));
                assertThat(error).as("for %s", values).isInstanceOf(SluiceException.class);
                Throwable thrown = catchThrowable(() -> {
                    throw SparkErrors.of((SluiceException) error);
                });
                assertThat(kind(thrown)).as("for %s", values).isEqualTo(kind(sparks));
            }
        }
        List<List<Object>> actual = run(ours, good, result);
        assertThat(actual).hasSameSizeAs(good).isNotEmpty();
        for (int row = 0; row < good.size(); row++) {
            if (!Objects.deepEquals(actual.get(row).get(0), expected.get(row))) {
                throw new AssertionError(
                        "for " + good.get(row) + " it is " + actual.get(row).get(0) + ", not " + expected.get(row));
            }
        }
        return BoxedUnit.UNIT;
    }

    private List<List<Object>> run(Expression expression, List<List<Object>> rows, Type result) {
        PlanBuilder plan = PlanBuilder.values(type, rows).project(expression);
        assertThat(plan.outputType().type(0)).isEqualTo(result);
        try (Task task = engine.newTask(plan.build())) {
            return task.toRows();
        }
    }

    private List<Object[]> rows() {
        Random random = new Random(label.hashCode());
        List<Object[]> rows = new ArrayList<>();
        for (Object first : Samples.edges(column(0).dataType())) {
            for (Object last : Samples.edges(column(columns.size() - 1).dataType())) {
                Object[] row = randomRow(random);
                row[0] = first;
                row[row.length - 1] = last;
                rows.add(row);
            }
        }
        for (int i = 0; i < RANDOM_ROWS; i++) {
            rows.add(randomRow(random));
        }
        Collections.shuffle(rows, random);
        return rows;
    }

    private Object[] randomRow(Random random) {
        return columns.stream()
                .map(column -> Samples.any(column.dataType(), random))
                .toArray();
    }

    private static String kind(Throwable error) {
        return error.getClass().getName() + (error instanceof SparkThrowable sparks ? " " + sparks.getCondition() : "");
    }
}
