package dev.sluice.stress.fuzz.query;

import static dev.sluice.dsl.Expressions.lit;

import dev.sluice.expression.Expression;
import dev.sluice.stress.fuzz.data.Choices;
import dev.sluice.stress.fuzz.data.RandomValues;
import dev.sluice.stress.fuzz.data.Sql;
import dev.sluice.type.RowType;
import dev.sluice.type.Type;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Draws terms over the exact columns of one row type. Each call joins those that later calls pick their arguments from,
 * so terms nest and share subexpressions. One thread.
 */
final class RandomTerms {
    /** Some SQL repeats its arguments, and would double at each level. */
    private static final int LONGEST_ARGUMENT = 400;

    private static final Map<String, Type> TYPES = Stream.of(
                    Type.BOOLEAN,
                    Type.BIGINT,
                    Type.DOUBLE,
                    Type.VARCHAR,
                    Type.BINARY,
                    Type.DATE,
                    Type.TIME,
                    Type.TIMESTAMP,
                    Type.INTERVAL,
                    Type.list(Type.VARCHAR))
            .collect(Collectors.toMap(Type::toString, type -> type));

    private final Drawing drawing;
    private final Choices choices;
    private final RandomValues values;
    private final RowType scope;
    private final List<Term> known = new ArrayList<>();
    private int depth;

    RandomTerms(Drawing drawing, RowType scope) {
        this.drawing = drawing;
        this.choices = drawing.choices();
        this.values = new RandomValues(choices);
        this.scope = scope;
        Step.exactColumns(scope).forEach(name -> known.add(Term.column(name, scope)));
    }

    /** A call of any function. */
    Term call() {
        if (choices.oneIn(10)) {
            return remember(randomCast());
        }
        return callOf(choices.oneIn(4) ? ScalarForms.OPERATORS : ScalarForms.ALL);
    }

    Term condition() {
        int roll = choices.below(depth > 1 ? 6 : 8);
        return callOf(roll < 4 ? ScalarForms.COMPARISONS : roll < 6 ? ScalarForms.TESTS : ScalarForms.LOGIC);
    }

    /** A condition that most rows pass. */
    Term lenientCondition() {
        return apply(ScalarForms.ANY_OF_THREE, condition(), condition(), condition());
    }

    /** A term of just this type. */
    Term of(Type type) {
        List<Term> fitting = matching(type::equals);
        if (fitting.isEmpty() && type.isNumeric()) {
            return cast(matching(Type::isInteger).isEmpty() ? constant(type) : small(), type);
        }
        return fitting.isEmpty() ? constant(type) : choices.pick(fitting);
    }

    /** Arguments for a form. The first that is not a condition is the subject, whose type some later ones follow. */
    List<Term> arguments(Form form) {
        List<Term> arguments = new ArrayList<>();
        Term subject = null;
        depth++;
        for (String parameter : form.parameters()) {
            Term argument = subject == null ? argument(parameter) : laterArgument(parameter, subject);
            arguments.add(argument);
            subject = subject == null && !parameter.equals("condition") ? argument : subject;
        }
        depth--;
        return arguments;
    }

    /** A comparison of two terms by a random operator. */
    Term compare(Term left, Term right) {
        return apply(choices.pick(ScalarForms.COMPARISONS), left, right);
    }

    /** Prefers forms that read a column, since a call of constants is folded before any row is seen. */
    private Term callOf(List<Form> forms) {
        for (int attempt = 0; ; attempt++) {
            Form form = choices.pick(forms);
            Term term = bind(form, arguments(form));
            if (term != null && (attempt > 3 || choices.oneIn(8) || readsColumn(term))) {
                return remember(term);
            }
        }
    }

    private boolean readsColumn(Term term) {
        return scope.contains(term.sql()) || term.arguments().stream().anyMatch(this::readsColumn);
    }

    private Term remember(Term term) {
        if (!term.rounded() && term.sql().length() < LONGEST_ARGUMENT) {
            known.add(term);
        }
        return term;
    }

    private Term laterArgument(String parameter, Term subject) {
        Type type = subject.type();
        return switch (parameter) {
            case "same" -> orConstant(of(type), subject);
            case "constant" -> constant(type);
            case "comparable" -> orConstant(term(other -> Parameter.comparable(type, other), () -> type), subject);
            case "element" -> orConstant(of(type.element()), subject);
            case "key" -> orConstant(of(type.element().fields().type(0)), subject);
            case "divisor" -> mostlyWhere(orConstant(term(Parameter.NUMBER), subject), "ne", 0);
            case "number", "VARCHAR", "INTERVAL" -> orConstant(argument(parameter), subject);
            default -> argument(parameter);
        };
    }

    /** Most arguments that could fail a function are guarded, so that few queries end in an error. */
    private Term argument(String parameter) {
        if (parameter.contains("|")) {
            String text = choices.pick(List.of(parameter.split("\\|", -1)));
            return Term.leaf(lit(text), Sql.quoted(text, Type.VARCHAR), Type.VARCHAR);
        }
        Type named = TYPES.get(parameter);
        if (named != null) {
            return of(named);
        }
        return switch (parameter) {
            case "condition" -> depth > 2 || choices.oneIn(4) ? of(Type.BOOLEAN) : condition();
            case "positive" -> where(of(Type.DOUBLE), "gt", Term.literal(0, Type.INTEGER));
            case "unit" -> where(argument("positive"), "le", Term.literal(1, Type.INTEGER));
            case "magnitude" ->
                where(apply(ScalarForms.ABS, of(Type.DOUBLE)), "ne", Term.literal(Double.MAX_VALUE, Type.DOUBLE));
            case "small" -> small();
            case "count" -> apply(ScalarForms.ABS, small());
            case "ordinal" -> where(argument("count"), "gt", Term.literal(0, Type.INTEGER));
            case "places" -> Term.literal(choices.between(-2, 4), Type.INTEGER);
            case "position" -> Term.literal(choices.between(1, 5), Type.INTEGER);
            case "fraction" -> Term.literal(choices.below(9) / 8.0, Type.DOUBLE);
            case "recent" -> recent(choices.oneIn(2) ? Type.TIMESTAMP : Type.TIMESTAMP_TZ);
            default -> term(Parameter.valueOf(parameter.toUpperCase(Locale.ROOT)));
        };
    }

    private Term term(Parameter kind) {
        return term(
                kind::takes,
                () -> Stream.generate(values::type)
                        .filter(kind::takes)
                        .findFirst()
                        .orElseThrow());
    }

    private Term term(Predicate<Type> test, Supplier<Type> fallback) {
        List<Term> fitting = matching(test);
        return fitting.isEmpty() ? constant(fallback.get()) : choices.pick(fitting);
    }

    private List<Term> matching(Predicate<Type> test) {
        return known.stream().filter(term -> test.test(term.type())).toList();
    }

    private Term orConstant(Term term, Term subject) {
        return choices.below(10) < (term.equals(subject) ? 9 : 3) ? constant(term.type()) : term;
    }

    private Term constant(Type type) {
        Object value = choices.oneIn(25)
                ? null
                : values.value(type, choices.oneIn(4) ? values.spread() : RandomValues.Spread.COMMON);
        return choices.oneIn(8) ? drawing.parameter(value, type) : Term.literal(value, type);
    }

    /** An INTEGER of one digit. */
    private Term small() {
        List<Term> integers = matching(Type::isInteger);
        return integers.isEmpty() || choices.oneIn(3)
                ? Term.literal(choices.between(-3, 9), Type.INTEGER)
                : cast(apply(ScalarForms.MODULO, choices.pick(integers), Term.literal(10, Type.INTEGER)), Type.INTEGER);
    }

    /** Time zone databases disagree about the distant past. */
    private Term recent(Type type) {
        LocalDateTime start = LocalDate.of(1990, 1, 1).atStartOfDay();
        Object bound = type.equals(Type.TIMESTAMP) ? start : start.toInstant(ZoneOffset.UTC);
        return where(of(type), "gt", Term.literal(bound, type));
    }

    private Term mostlyWhere(Term term, String comparison, int bound) {
        return choices.oneIn(12) ? term : where(term, comparison, Term.literal((byte) bound, Type.TINYINT));
    }

    /** The term where it passes the comparison, and null elsewhere. */
    private Term where(Term term, String comparison, Term bound) {
        Form test = ScalarForms.COMPARISONS.stream()
                .filter(form -> form.name().equals(comparison))
                .findFirst()
                .orElseThrow();
        return apply(ScalarForms.CASE, apply(test, term, bound), term);
    }

    private Term randomCast() {
        Term number = term(Parameter.NUMBER);
        boolean floating = number.type().isFloatingPoint();
        Type target = Stream.generate(values::type)
                .filter(type -> type.isNumeric() && !(floating && type.kind() == Type.Kind.DECIMAL))
                .findFirst()
                .orElseThrow();
        return switch (choices.below(10)) {
            case 0 -> cast(term(Parameter.PRINTABLE), Type.VARCHAR);
            case 1 -> throughText(term(Parameter.SCALAR));
            case 2 -> cast(of(Type.BOOLEAN), choices.oneIn(2) ? Type.VARCHAR : Type.INTEGER);
            case 3 -> cast(of(Type.INTEGER), Type.BOOLEAN);
            case 4, 5 -> tryCast(number, target);
            case 6 -> cast(term(Parameter.MOMENT), choices.pick(List.of(Type.DATE, Type.TIMESTAMP, Type.TIMESTAMP_TZ)));
            case 7 -> cast(of(Type.TIMESTAMP), choices.oneIn(2) ? Type.TIME : Type.VARCHAR);
            default -> cast(number, target);
        };
    }

    /** The engines print some types differently, but each must read back what it printed. */
    private static Term throughText(Term term) {
        Expression there = term.expression().cast(Type.VARCHAR);
        return new Term(there.cast(term.type()), "(" + term.sql() + ")", term.type(), false, "cast", List.of(term));
    }

    private static Term tryCast(Term term, Type type) {
        String sql = "TRY_CAST(" + term.sql() + " AS " + Sql.type(type) + ")";
        return new Term(term.expression().tryCast(type), sql, type, false, "try_cast", List.of(term));
    }

    private static Term cast(Term term, Type type) {
        return term.type().equals(type)
                ? term
                : new Term(term.expression().cast(type), term.sqlAs(type), type, false, "cast", List.of(term));
    }

    private Term apply(Form form, Term... arguments) {
        return Objects.requireNonNull(bind(form, List.of(arguments)));
    }

    /** Null if the types are past what one of the engines computes, such as a product with over 38 places. */
    private @Nullable Term bind(Form form, List<Term> arguments) {
        if (form.name().equals("times")
                && arguments.stream().mapToInt(term -> term.type().scale()).sum() > 30) {
            return null;
        }
        if (form.name().equals("field") && !arguments.get(0).type().fields().contains("a")) {
            // An entry of a map, whose fields have other names.
            return null;
        }
        Expression call = Expression.call(
                form.name(), arguments.stream().map(Term::expression).toArray());
        Type type = Term.typeOf(call, scope);
        String sql =
                form.spelling().of(form.parameters().contains("comparable") ? floated(arguments) : arguments, type);
        if (sql == null) {
            return null;
        }
        boolean certain = type.equals(Type.BOOLEAN)
                || type.equals(Type.VARCHAR)
                || form.name().equals("case");
        String typed = certain ? sql : "CAST(" + sql + " AS " + Sql.type(type) + ")";
        return new Term(call, typed, type, form.rounded(), form.name(), arguments);
    }

    /** Floating point beside another type makes both DOUBLE, where DuckDB would settle for REAL. */
    static List<Term> floated(List<Term> terms) {
        boolean mixed = terms.stream().anyMatch(term -> term.type().isFloatingPoint())
                && terms.stream().map(Term::type).distinct().count() > 1;
        return mixed ? terms.stream().map(term -> cast(term, Type.DOUBLE)).toList() : terms;
    }
}
