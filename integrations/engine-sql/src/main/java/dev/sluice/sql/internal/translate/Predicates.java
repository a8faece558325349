package dev.sluice.sql.internal.translate;

import static dev.sluice.error.ErrorCode.TYPE_MISMATCH;
import static dev.sluice.sql.internal.algebra.Scalars.call;

import com.google.common.collect.BoundType;
import com.google.common.collect.Range;
import dev.sluice.error.SluiceException;
import dev.sluice.sql.internal.algebra.Relations;
import dev.sluice.sql.internal.algebra.Scalar;
import dev.sluice.sql.internal.algebra.Scalars;
import dev.sluice.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlLikeOperator;
import org.apache.calcite.util.Sarg;

/** Translates comparisons and other tests, in three-valued logic. */
final class Predicates {
    private Predicates() {}

    /** The engine's name for a comparison. */
    static String name(SqlKind comparison) {
        return switch (comparison) {
            case EQUALS -> "eq";
            case NOT_EQUALS -> "ne";
            case LESS_THAN -> "lt";
            case LESS_THAN_OR_EQUAL -> "le";
            case GREATER_THAN -> "gt";
            case GREATER_THAN_OR_EQUAL -> "ge";
            case IS_DISTINCT_FROM, IS_NOT_DISTINCT_FROM -> comparison.lowerName;
            default -> throw Refusal.of("the comparison " + comparison.sql);
        };
    }

    static Scalar not(Scalar condition) {
        return call("not", Casts.to(condition, Type.BOOLEAN));
    }

    /** IS TRUE, which is never null. */
    static Scalar holds(Scalar condition) {
        return call("coalesce", Casts.to(condition, Type.BOOLEAN), Scalars.FALSE);
    }

    /** Rows that are written out compare field by field, so a null in one may leave the answer unknown. */
    static Scalar compare(SqlKind comparison, Scalar left, Scalar right) {
        if (!Structs.isWritten(left) || !Structs.isWritten(right)) {
            return Nulls.call(name(comparison), left, right);
        }
        List<Scalar> lefts = Structs.fields(left);
        List<Scalar> rights = Structs.fields(right);
        if (lefts.size() != rights.size()) {
            throw new SluiceException(TYPE_MISMATCH, "rows of different lengths cannot be compared");
        }
        List<Scalar> each = IntStream.range(0, lefts.size())
                .mapToObj(i -> compare(comparison, lefts.get(i), rights.get(i)))
                .toList();
        return switch (comparison) {
            case EQUALS, IS_NOT_DISTINCT_FROM -> Scalars.and(each);
            case NOT_EQUALS, IS_DISTINCT_FROM -> Scalars.or(each);
            default -> {
                Scalar rest = each.get(each.size() - 1);
                for (int i = each.size() - 2; i >= 0; i--) {
                    rest = call("case", compare(SqlKind.EQUALS, lefts.get(i), rights.get(i)), rest, each.get(i));
                }
                yield rest;
            }
        };
    }

    /** Calcite writes an IN list as an OR of equalities, and the engine is faster with the list. */
    static Scalar or(List<Scalar> operands) {
        List<Scalar> merged = new ArrayList<>();
        int start = 0;
        while (start < operands.size()) {
            int end = start + 1;
            while (end < operands.size() && areOfOneList(operands.get(start), operands.get(end))) {
                end++;
            }
            List<Scalar> run = operands.subList(start, end);
            merged.add(
                    run.size() == 1
                            ? run.get(0)
                            : in(
                                    run.get(0).arguments().get(0),
                                    run.stream()
                                            .map(test -> test.arguments().get(1))
                                            .toList()));
            start = end;
        }
        return Scalars.or(merged);
    }

    /** Whether a value is in the ranges of a SEARCH. */
    static Scalar search(Scalar value, Sarg<?> ranges, RelDataType type) {
        Scalar found;
        if (ranges.rangeSet.isEmpty() || ranges.rangeSet.complement().isEmpty()) {
            found = call("case", call("is_not_null", value), ranges.rangeSet.isEmpty() ? Scalars.FALSE : Scalars.TRUE);
        } else if (ranges.isPoints()) {
            found = in(value, points(ranges.rangeSet.asRanges(), type));
        } else if (ranges.isComplementedPoints()) {
            found = not(in(value, points(ranges.rangeSet.complement().asRanges(), type)));
        } else {
            found = Scalars.or(ranges.rangeSet.asRanges().stream()
                    .map(range -> within(value, range, type))
                    .toList());
        }
        return switch (ranges.nullAs) {
            case UNKNOWN -> found;
            case TRUE -> Scalars.or(List.of(call("is_null", value), found));
            case FALSE -> Scalars.and(List.of(call("is_not_null", value), found));
        };
    }

    /** In SQL a pattern has no escape character unless it names one, and in the engine it has the backslash. */
    static Scalar like(SqlLikeOperator operator, List<Scalar> arguments) {
        boolean needsNone = arguments.size() == 3
                || (arguments.get(1) instanceof Scalar.Literal pattern
                        && pattern.value() instanceof String text
                        && text.indexOf('\\') < 0);
        Scalar matches = Nulls.call(
                operator.isCaseSensitive() ? "like" : "ilike",
                needsNone ? arguments : Relations.concat(arguments, List.of(Literals.text(""))));
        return operator.isNegated() ? not(matches) : matches;
    }

    private static boolean areOfOneList(Scalar first, Scalar second) {
        return isMember(first)
                && isMember(second)
                && first.arguments().get(0).equals(second.arguments().get(0))
                && first.arguments().get(1).type().isFloatingPoint()
                        == second.arguments().get(1).type().isFloatingPoint();
    }

    private static boolean isMember(Scalar test) {
        return Scalars.isCall(test, "eq")
                && (test.arguments().get(1) instanceof Scalar.Literal
                        || test.arguments().get(1) instanceof Scalar.Parameter);
    }

    private static Scalar in(Scalar value, List<Scalar> members) {
        return Nulls.call(members.size() == 1 ? "eq" : "in", Relations.concat(List.of(value), members));
    }

    private static List<Scalar> points(Set<? extends Range<?>> ranges, RelDataType type) {
        return ranges.stream()
                .<Scalar>map(point -> Literals.of(point.lowerEndpoint(), type))
                .toList();
    }

    private static Scalar within(Scalar value, Range<?> range, RelDataType type) {
        List<Scalar> bounds = new ArrayList<>();
        if (range.hasLowerBound()) {
            String comparison = range.lowerBoundType() == BoundType.CLOSED ? "ge" : "gt";
            bounds.add(Nulls.call(comparison, value, Literals.of(range.lowerEndpoint(), type)));
        }
        if (range.hasUpperBound()) {
            String comparison = range.upperBoundType() == BoundType.CLOSED ? "le" : "lt";
            bounds.add(Nulls.call(comparison, value, Literals.of(range.upperEndpoint(), type)));
        }
        return Scalars.and(bounds);
    }
}
