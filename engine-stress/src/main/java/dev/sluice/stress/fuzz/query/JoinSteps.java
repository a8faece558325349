package dev.sluice.stress.fuzz.query;

import static dev.sluice.dsl.Expressions.asc;

import dev.sluice.dsl.Join;
import dev.sluice.dsl.PlanBuilder;
import dev.sluice.expression.SortKey;
import dev.sluice.stress.fuzz.data.Choices;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Draws joins of every type, by each algorithm. The two inputs share no column name. One thread. */
final class JoinSteps {
    /** In the SQL, {@code <on>} stands for the condition and {@code <in>} for a test of the null-aware key. */
    private enum Kind {
        INNER("SELECT * FROM @0 JOIN @1 ON <on>"),
        LEFT("SELECT * FROM @0 LEFT JOIN @1 ON <on>"),
        RIGHT("SELECT * FROM @0 RIGHT JOIN @1 ON <on>"),
        FULL("SELECT * FROM @0 FULL JOIN @1 ON <on>"),
        SEMI("SELECT * FROM @0 SEMI JOIN @1 ON <on>"),
        ANTI("SELECT * FROM @0 ANTI JOIN @1 ON <on>"),
        RIGHT_SEMI("SELECT * FROM @1 SEMI JOIN @0 ON <on>"),
        RIGHT_ANTI("SELECT * FROM @1 ANTI JOIN @0 ON <on>"),
        MARK("SELECT *, EXISTS (SELECT 1 FROM @1 WHERE <on>) AS <mark> FROM @0"),
        NULL_AWARE_ANTI("SELECT * FROM @0 ANTI JOIN @1 ON <on> AND <in> IS NOT FALSE"),
        NULL_AWARE_MARK("SELECT *, (SELECT CASE WHEN bool_or(<in>) THEN true WHEN count(*) = count(<in>) THEN false END"
                + " FROM @1 WHERE <on>) AS <mark> FROM @0");

        private final String sql;

        Kind(String sql) {
            this.sql = sql;
        }

        Join of(PlanBuilder build, String mark) {
            return switch (this) {
                case INNER -> Join.inner(build);
                case LEFT -> Join.left(build);
                case RIGHT -> Join.right(build);
                case FULL -> Join.full(build);
                case SEMI -> Join.semi(build);
                case ANTI, NULL_AWARE_ANTI -> Join.anti(build);
                case RIGHT_SEMI -> Join.rightSemi(build);
                case RIGHT_ANTI -> Join.rightAnti(build);
                case MARK, NULL_AWARE_MARK -> Join.mark(build, mark);
            };
        }
    }

    private record Key(Term probe, Term build, boolean nullEqual) {
        String sql() {
            List<Term> sides = RandomTerms.floated(List.of(probe, build));
            return Form.fill(nullEqual ? "($1 IS NOT DISTINCT FROM $2)" : "($1 = $2)", sides);
        }

        /** Different values may become one DOUBLE, and then rows that are sorted by them are not by the next key. */
        boolean isRounded() {
            return probe.type().isFloatingPoint() != build.type().isFloatingPoint();
        }

        Join addTo(Join join) {
            return nullEqual ? join.onNullEqual(probe.sql(), build.sql()) : join.on(probe.sql(), build.sql());
        }
    }

    private record Shape(
            Kind kind,
            List<Key> keys,
            @Nullable Key nullAware,
            @Nullable Term residual,
            String mark,
            boolean merged) {
        PlanBuilder plan(PlanBuilder probe, PlanBuilder build) {
            if (!merged) {
                return probe.join(describe(build));
            }
            return probe.orderBy(ascending(Key::probe)).mergeJoin(describe(build.orderBy(ascending(Key::build))));
        }

        Shape withoutResidual() {
            return new Shape(kind, keys, nullAware, null, mark, merged);
        }

        private List<SortKey> ascending(Function<Key, Term> side) {
            return keys.stream().map(key -> asc(side.apply(key).sql())).toList();
        }

        Join describe(PlanBuilder build) {
            Join join = kind.of(build, mark);
            for (Key key : keys) {
                join = key.addTo(join);
            }
            join = nullAware == null ? join : join.onNullAware(nullAware.probe.sql(), nullAware.build.sql());
            return residual == null ? join : join.where(residual.expression());
        }

        String sql() {
            List<String> tests = new ArrayList<>(keys.stream().map(Key::sql).toList());
            if (residual != null) {
                tests.add(residual.sql());
            }
            return kind.sql
                    .replace("<mark>", mark)
                    .replace("<in>", nullAware == null ? "" : nullAware.sql())
                    .replace("<on>", tests.isEmpty() ? "true" : String.join(" AND ", tests));
        }
    }

    private final Drawing drawing;
    private final Choices choices;

    JoinSteps(Drawing drawing) {
        this.drawing = drawing;
        this.choices = drawing.choices();
    }

    Step join(Step probe, Step build) {
        List<Key> pairs = pairs(probe, build);
        List<Kind> kinds = Stream.of(Kind.values())
                .filter(kind -> !pairs.isEmpty() || !kind.sql.contains("<in>"))
                .toList();
        Kind kind = choices.oneIn(6) ? Kind.INNER : choices.pick(kinds);
        Key nullAware = kind.sql.contains("<in>") ? choices.pick(pairs) : null;
        int keyCount = choices.pick(nullAware == null ? List.of(0, 0, 1, 1, 1, 1, 1, 1, 1, 2, 2, 3) : List.of(0, 0, 1));
        List<Key> keys = choices.sample(pairs, keyCount).stream()
                .map(key -> new Key(key.probe, key.build, choices.oneIn(4)))
                .toList();
        boolean looped = keys.isEmpty() && nullAware == null;
        Term residual = choices.below(12) < (looped ? 9 : 4) ? residual(probe, build, pairs) : null;
        boolean mergeable = !keys.isEmpty()
                && nullAware == null
                && !kind.name().startsWith("RIGHT_")
                && keys.stream().limit(keys.size() - 1L).noneMatch(Key::isRounded);
        boolean merged = mergeable && choices.oneIn(3);
        return step(probe, build, new Shape(kind, keys, nullAware, residual, drawing.newName(false), merged));
    }

    private static Step step(Step probe, Step build, Shape shape) {
        List<String> features = new ArrayList<>();
        boolean looped = shape.keys.isEmpty() && shape.nullAware == null;
        features.add(shape.merged ? "merge join" : looped ? "nested-loop join" : "hash join");
        if (shape.keys.stream().anyMatch(Key::nullEqual)) {
            features.add("join with a null-equal key");
        }
        if (shape.residual != null) {
            features.add("join with a residual");
        }
        return Step.of(
                        shape.kind.name().toLowerCase(Locale.ROOT).replace('_', ' ') + " join",
                        List.of(probe, build),
                        (plans, sources) -> shape.plan(plans.get(0), plans.get(1)),
                        shape.sql())
                .exercising(features)
                .evaluating(Stream.ofNullable(shape.residual).toList())
                .simplifiedBy(() ->
                        shape.residual == null ? List.of() : List.of(step(probe, build, shape.withoutResidual())));
    }

    private Term residual(Step probe, Step build, List<Key> pairs) {
        RandomTerms terms = new RandomTerms(drawing, probe.type().and(build.type()));
        if (pairs.isEmpty() || choices.oneIn(2)) {
            return terms.condition();
        }
        Key pair = choices.pick(pairs);
        return terms.compare(pair.probe, pair.build);
    }

    /** Each pair of columns that can be compared. Those of one type count thrice, or mixed numbers would crowd them out. */
    private static List<Key> pairs(Step probe, Step build) {
        List<Key> pairs = new ArrayList<>();
        for (String left : probe.keyColumns()) {
            for (String right : build.keyColumns()) {
                Key key = new Key(Term.column(left, probe.type()), Term.column(right, build.type()), false);
                if (Parameter.comparable(key.probe.type(), key.build.type())) {
                    pairs.addAll(Collections.nCopies(key.probe.type().equals(key.build.type()) ? 3 : 1, key));
                }
            }
        }
        return pairs;
    }
}
