package dev.sluice.stress.fuzz.query;

import static dev.sluice.stress.fuzz.query.Form.exact;
import static java.util.stream.Collectors.joining;

import dev.sluice.expression.Expression;
import dev.sluice.expression.SortKey;
import dev.sluice.expression.WindowFrame;
import dev.sluice.expression.WindowFunction;
import dev.sluice.stress.fuzz.data.Choices;
import dev.sluice.stress.fuzz.data.Sql;
import dev.sluice.type.Interval;
import dev.sluice.type.RowType;
import dev.sluice.type.Type;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Draws windows and top-N per group. What depends on the order of peers is drawn only where the keys are all of the
 * input's columns, so that peers are equal rows. One thread.
 */
final class WindowSteps {
    private static final List<Form> OF_PEERS = List.of(
            exact("rank()"),
            exact("dense_rank()"),
            exact("percent_rank()").approximate(),
            exact("cume_dist()").approximate());
    private static final List<Form> OF_ROWS = List.of(
            exact("row_number()"),
            exact("ntile(position)"),
            exact("lag(any)"),
            exact("lag(any, position, same)"),
            exact("lead(any)"),
            exact("lead(any, position, same)"),
            exact("first_value(any)"),
            exact("last_value(any)"),
            exact("nth_value(any, position)"));
    static final List<Form> FORMS =
            Stream.concat(OF_PEERS.stream(), OF_ROWS.stream()).toList();

    private record Window(List<String> partition, Ordering order, String orderSql, boolean total) {
        String over(String frame) {
            String keys = partition.isEmpty() ? "" : "PARTITION BY " + String.join(", ", partition);
            return " OVER (" + keys + orderSql + frame + ")";
        }
    }

    private record Call(WindowFunction function, String sql, List<Term> terms, List<String> features) {}

    private record Bound(WindowFrame.Bound bound, String sql) {}

    private record Frame(WindowFrame frame, String sql, String feature) {}

    private final Drawing drawing;
    private final Choices choices;
    private final Step input;
    private final Window window;

    WindowSteps(Drawing drawing, Step source) {
        this.drawing = drawing;
        this.choices = drawing.choices();
        boolean total = choices.oneIn(2) || source.keyColumns().isEmpty();
        this.input = total ? new RowSteps(drawing).keysOf(source, choices.between(2, 6)) : source;
        List<String> keys =
                choices.sample(input.keyColumns(), total ? input.type().size() : choices.between(1, 3));
        int cut = total
                ? choices.below(Math.min(3, keys.size()))
                : Math.max(0, keys.size() - choices.pick(List.of(0, 1, 1, 1, 2)));
        Ordering order = Ordering.random(keys.subList(cut, keys.size()), choices);
        this.window = new Window(keys.subList(0, cut), order, widened(order, input.type()), total);
    }

    Step window() {
        return step(choices.repeat(choices.between(1, 3), () -> choices.oneIn(2) ? aggregate() : function()));
    }

    Step topNPerGroup() {
        List<SortKey> order = window.order.keys();
        if (order.isEmpty()) {
            return window();
        }
        int count = choices.pick(List.of(1, 1, 2, 5, 40));
        String ranking = window.total ? "row_number" : choices.oneIn(2) ? "rank" : "dense_rank";
        String rank = ranking + "()" + window.over("");
        String rest = " FROM @0 QUALIFY " + rank + " <= " + count;
        String name = drawing.newName(false);
        return window.total && choices.oneIn(2)
                ? input.then(
                        "top-N per group", plan -> plan.topNPerGroup(window.partition, order, count), "SELECT *" + rest)
                : input.then(
                        "top-N per group",
                        plan -> plan.topNPerGroup(
                                window.partition,
                                order,
                                count,
                                WindowFunction.call(ranking).as(name)),
                        "SELECT *, " + rank + " AS " + name + rest);
    }

    private Step step(List<Call> calls) {
        List<WindowFunction> functions = calls.stream().map(Call::function).toList();
        String sql = calls.stream().map(Call::sql).collect(joining(", ", "SELECT *, ", " FROM @0"));
        return input.then("window", plan -> plan.window(window.partition, window.order.keys(), functions), sql)
                .evaluating(calls.stream().flatMap(call -> call.terms.stream()).toList())
                .exercising(
                        calls.stream().flatMap(call -> call.features.stream()).toList())
                .simplifiedBy(() -> calls.size() == 1
                        ? List.of()
                        : calls.stream().map(call -> step(List.of(call))).toList());
    }

    private Call aggregate() {
        RandomAggregates.Call call = new RandomAggregates(drawing, input).call(false);
        Frame frame = frame();
        List<String> features = Stream.concat(call.features().stream(), Stream.of(frame.feature))
                .toList();
        return new Call(
                WindowFunction.of(call.aggregate()).over(frame.frame),
                call.sql(window.over(frame.sql)),
                call.terms(),
                features);
    }

    private Call function() {
        Form form = choices.pick(window.total ? FORMS : OF_PEERS);
        List<Term> arguments = new RandomTerms(drawing, input.type()).arguments(form);
        String name = drawing.newName(form.rounded());
        Frame frame = frame();
        WindowFunction function = WindowFunction.call(
                        form.name(), arguments.stream().map(Term::expression).toArray(Expression[]::new))
                .over(frame.frame)
                .as(name);
        String sql = Form.fill(form.name() + "($*)", arguments) + window.over(frame.sql) + " AS " + name;
        return new Call(function, sql, arguments, List.of(form.name() + "()"));
    }

    private Frame frame() {
        if (choices.oneIn(5)) {
            return new Frame(WindowFrame.DEFAULT, "", "RANGE frame");
        }
        boolean rows = window.total && !choices.oneIn(4);
        Type distance = rows ? Type.INTEGER : distance();
        List<WindowFrame.Bound.Kind> kinds = Stream.of(WindowFrame.Bound.Kind.values())
                .filter(kind -> distance != null || !hasOffset(kind))
                .toList();
        int first = choices.below(kinds.size() - 1);
        Bound start = bound(kinds.get(first), distance);
        Bound end = bound(kinds.get(choices.between(Math.max(1, first), kinds.size() - 1)), distance);
        String between = " BETWEEN " + start.sql + " AND " + end.sql;
        if (rows) {
            return new Frame(WindowFrame.rows(start.bound, end.bound), " ROWS" + between, "ROWS frame");
        }
        boolean offsets = hasOffset(start.bound.kind()) || hasOffset(end.bound.kind());
        return new Frame(
                WindowFrame.range(start.bound, end.bound),
                " RANGE" + between,
                offsets ? "RANGE frame with offsets" : "RANGE frame");
    }

    /** The type of an offset from the order key, or null if it takes none. */
    private @Nullable Type distance() {
        if (window.order.keys().size() != 1) {
            return null;
        }
        Type key = input.type().type(window.order.keys().get(0).column());
        if (Parameter.MOMENT.takes(key)) {
            return Type.INTERVAL;
        }
        return key.isNumeric() && key.precision() < Type.MAX_PRECISION ? Type.INTEGER : null;
    }

    private Bound bound(WindowFrame.Bound.Kind kind, @Nullable Type distance) {
        String words = kind.name().replace('_', ' ');
        if (distance == null || !hasOffset(kind)) {
            return new Bound(
                    switch (kind) {
                        case UNBOUNDED_PRECEDING -> WindowFrame.unboundedPreceding();
                        case UNBOUNDED_FOLLOWING -> WindowFrame.unboundedFollowing();
                        default -> WindowFrame.currentRow();
                    },
                    words);
        }
        int size = choices.pick(List.of(0, 1, 1, 2, 3, 10, 100));
        Object offset = distance.equals(Type.INTERVAL) ? new Interval(size / 10, size % 10, 0) : size;
        return new Bound(
                kind == WindowFrame.Bound.Kind.PRECEDING
                        ? WindowFrame.preceding(offset)
                        : WindowFrame.following(offset),
                Sql.literal(offset, distance) + " " + words);
    }

    /** DuckDB adds the offset to the key, and fails where that overflows. */
    private static String widened(Ordering order, RowType scope) {
        if (order.keys().size() != 1) {
            return order.sql();
        }
        Term key = Term.column(order.keys().get(0).column(), scope);
        if (!key.type().isNumeric()) {
            return order.sql();
        }
        Type wide = key.type().isFloatingPoint()
                ? Type.DOUBLE
                : Type.decimal(Type.MAX_PRECISION, key.type().scale());
        return order.sql().replace(key.sql(), key.sqlAs(wide));
    }

    private static boolean hasOffset(WindowFrame.Bound.Kind kind) {
        return kind == WindowFrame.Bound.Kind.PRECEDING || kind == WindowFrame.Bound.Kind.FOLLOWING;
    }
}
