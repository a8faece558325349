package dev.sluice.stress.fuzz.query;

import static dev.sluice.stress.fuzz.query.Form.exact;

import dev.sluice.expression.Aggregate;
import dev.sluice.expression.Expression;
import dev.sluice.stress.fuzz.data.Choices;
import dev.sluice.stress.fuzz.data.Sql;
import dev.sluice.type.RowType;
import dev.sluice.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Draws calls of the aggregate functions that DuckDB shares, over one input. One thread. */
final class RandomAggregates {
    /**
     * In the SQL, {@code <d>} stands for DISTINCT, {@code <o>} for ORDER BY and {@code <f>} for FILTER and OVER. Sums of
     * floating point take magnitudes and statistics take small numbers, since cancellation would magnify rounding.
     */
    static final List<Form> FORMS = List.of(
            exact("count()", "count(*)<f>"),
            plain("count(ordered)"),
            plain("sum(exact)"),
            plain("sum(exact)"),
            plain("sum(magnitude)").approximate(),
            plain("avg(magnitude)").approximate(),
            exact("avg(exact)", RandomAggregates::average),
            plain("min(ordered)"),
            plain("max(ordered)"),
            exact("min_by(any, ordered)", "arg_min_null($*)<f>"),
            exact("max_by(any, ordered)", "arg_max_null($*)<f>"),
            plain("bool_and(condition)"),
            plain("bool_or(condition)"),
            plain("var_samp(small)").approximate(),
            plain("var_pop(small)").approximate(),
            plain("stddev_samp(small)").approximate(),
            plain("stddev_pop(small)").approximate(),
            plain("covar_samp(small, small)").approximate(),
            plain("covar_pop(small, small)").approximate(),
            exact("corr(small, small)", "nullif(corr(<d>$*)<f>, 'NaN'::DOUBLE)").approximate(),
            plain("median(positive)").approximate(),
            exact("percentile_cont(small, fraction)", "quantile_cont(<d>$*)<f>").approximate(),
            exact("percentile_disc(ordered, fraction)", "quantile_disc(<d>$*)<f>"),
            exact("string_agg(VARCHAR, ,|é|)", "string_agg(<d>$*<o>)<f>"),
            exact("array_agg(portable)", "array_agg(<d>$1<o>)<f>"));

    private static final Type COUNT = Type.BIGINT;
    private static final int MOST_DIGITS_OF_A_COUNT = 6;

    /** An aggregate in both languages, whose SQL still lacks its OVER clause. */
    record Call(String name, Aggregate aggregate, String template, List<Term> terms, List<String> features) {
        String sql(String over) {
            return template.replace("<w>", over) + " AS " + name;
        }
    }

    private final Drawing drawing;
    private final Choices choices;
    private final Step input;
    private final RandomTerms terms;

    RandomAggregates(Drawing drawing, Step input) {
        this.drawing = drawing;
        this.choices = drawing.choices();
        this.input = input;
        this.terms = new RandomTerms(drawing, input.type());
        choices.repeat(choices.below(2), terms::call);
    }

    /** Unless {@code grouped}, the call is for a window, and has neither DISTINCT nor an order of its own. */
    Call call(boolean grouped) {
        Call call = null;
        while (call == null) {
            Form form = choices.pick(FORMS);
            call = bind(form, form.name().endsWith("_by") ? valueAndKey() : terms.arguments(form), grouped);
        }
        return call;
    }

    /** The value is computed from the key alone, so it does not matter which of tied rows is taken. */
    private List<Term> valueAndKey() {
        RowType key = input.type().select(choices.sample(input.keyColumns(), 1));
        RandomTerms ofKey = new RandomTerms(drawing, key);
        Term value = Stream.generate(ofKey::call)
                .filter(term -> !term.rounded())
                .findFirst()
                .orElseThrow();
        return List.of(value, key.size() == 0 ? value : Term.column(key.name(0), key));
    }

    private @Nullable Call bind(Form form, List<Term> arguments, boolean grouped) {
        Aggregate aggregate = Aggregate.call(
                form.name(), arguments.stream().map(Term::expression).toArray(Expression[]::new));
        Type type = Step.empty(input.type())
                .aggregate(List.of(), aggregate)
                .outputType()
                .type(0);
        String sql = form.spelling().of(arguments, type);
        if (sql == null) {
            return null;
        }
        List<Term> evaluated = new ArrayList<>(arguments);
        List<String> features = new ArrayList<>(List.of(form.name() + "()"));
        boolean distinct = grouped && sql.contains("<d>") && choices.oneIn(5);
        if (sql.contains("<o>")) {
            String column = arguments.get(0).sql();
            if (!grouped || !input.type().contains(column)) {
                return null;
            }
            List<String> keys = new ArrayList<>(choices.sample(input.keyColumns(), distinct ? 0 : 1));
            keys.remove(column);
            keys.add(column);
            Ordering order = Ordering.random(keys, choices);
            aggregate = aggregate.orderBy(order.array());
            sql = sql.replace("<o>", order.sql());
        }
        if (distinct) {
            aggregate = aggregate.distinct();
            sql = sql.replace("<d>", "DISTINCT ");
            features.add("aggregate DISTINCT");
        }
        if (choices.oneIn(5)) {
            Term condition = terms.condition();
            aggregate = aggregate.filter(condition.expression());
            sql = sql.replace("<f>", " FILTER (WHERE " + condition.sql() + ")<f>");
            evaluated.add(condition);
            features.add("aggregate FILTER");
        }
        String name = drawing.newName(form.rounded() || (form.name().equals("avg") && type.isFloatingPoint()));
        String template = "CAST(" + sql.replace("<d>", "").replace("<f>", "<w>") + " AS " + Sql.type(type) + ")";
        return new Call(name, aggregate.as(name), template, evaluated, features);
    }

    private static Form plain(String signature) {
        return exact(signature, signature.substring(0, signature.indexOf('(')) + "(<d>$*)<f>");
    }

    private static @Nullable String average(List<Term> arguments, Type result) {
        String sum = Form.fill("sum(<d>$1)<f>", arguments);
        String count = Form.fill("nullif(count(<d>$1)<f>, 0)", arguments);
        if (result.isFloatingPoint()) {
            return sum + "::DOUBLE / " + count;
        }
        Type value = arguments.get(0).type();
        Type total =
                Type.decimal(Math.min(Type.MAX_PRECISION, value.precision() + MOST_DIGITS_OF_A_COUNT), value.scale());
        return ExactSql.quotient(sum, total, count, COUNT, result.scale());
    }
}
