package dev.sluice.internal.function.nested;

import static dev.sluice.internal.function.kernel.RowKernels.building;
import static dev.sluice.internal.function.kernel.RowKernels.longAt;

import dev.sluice.internal.evaluate.Invocation;
import dev.sluice.internal.evaluate.Kernel;
import dev.sluice.internal.evaluate.Term;
import dev.sluice.internal.function.kernel.Coercions;
import dev.sluice.internal.function.kernel.Definition;
import dev.sluice.internal.function.kernel.Family;
import dev.sluice.internal.function.kernel.RowKernels;
import dev.sluice.internal.memory.Bytes;
import dev.sluice.internal.vector.ArrayBuilder;
import dev.sluice.internal.vector.ArrayVector;
import dev.sluice.internal.vector.BytesBuilder;
import dev.sluice.internal.vector.BytesVector;
import dev.sluice.internal.vector.FixedBuilder;
import dev.sluice.internal.vector.FlatVector;
import dev.sluice.internal.vector.Offsets;
import dev.sluice.internal.vector.VectorBuilder;
import dev.sluice.type.Type;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** The catalog of functions of lists. Positions count from 1. */
public final class ListFunctions {
    private static final String LIST = "LIST(T)";
    private static final UnaryOperator<Type> SAME = UnaryOperator.identity();

    private ListFunctions() {}

    public static Family family() {
        return new Family("Lists")
                .add("list(value T, ...)", LIST, "A list of the values.", ListFunctions::construct)
                .add(
                        "cardinality(list LIST(T))",
                        "BIGINT",
                        "The number of elements.",
                        ofList(list -> Type.BIGINT, cardinality()))
                .add(
                        "element_at(list LIST(T), position BIGINT)",
                        "T",
                        "The element at a position from 1; null outside the list.",
                        form(list -> List.of(Type.BIGINT), Type::element, building(ListFunctions::elementAt)))
                .add(
                        "list_contains(list LIST(T), value T)",
                        "BOOLEAN",
                        "Whether an element equals the value; null if either argument is.",
                        withElement(list -> Type.BOOLEAN, ValueKernels.of(1, ListFunctions::contains)))
                .add(
                        "list_position(list LIST(T), value T)",
                        "BIGINT",
                        "The position of the first such element, which may be a null; else null.",
                        withElement(list -> Type.BIGINT, ValueKernels.of(1, ListFunctions::position)))
                .add(
                        "list_slice(list LIST(T), from BIGINT, to BIGINT)",
                        LIST,
                        "The elements between two positions, both included.",
                        form(list -> List.of(Type.BIGINT, Type.BIGINT), SAME, building(ListFunctions::slice)))
                .add(
                        "list_append(list LIST(T), value T)",
                        LIST,
                        "One more element; a null list counts as empty.",
                        withElement(SAME, ValueKernels.of(1, ListFunctions::append)))
                .add(
                        "list_concat(a LIST(T), b LIST(T))",
                        LIST,
                        "The elements of both; null only if both are.",
                        form(List::of, SAME, ValueKernels.of(2, ListFunctions::concat)))
                .add(
                        "list_reverse(list LIST(T))",
                        LIST,
                        "The elements backward.",
                        rearranged(list -> list.positions().map(at -> list.end() - 1 - at + list.start())))
                .add(
                        "list_sort(list LIST(T))",
                        LIST,
                        "The elements in order, nulls last.",
                        rearranged(list ->
                                list.positions().boxed().sorted(list.order()).mapToInt(Integer::intValue)))
                .add(
                        "list_distinct(list LIST(T))",
                        LIST,
                        "Each element where it first appears.",
                        rearranged(list -> IntStream.of(list.distinct())))
                .add("list_min(list LIST(T))", "T", "The least element that is not null.", extreme(false))
                .add("list_max(list LIST(T))", "T", "The greatest element that is not null.", extreme(true))
                .add("flatten(lists LIST(LIST(T)))", LIST, "The elements of each list in turn.", ListFunctions::flatten)
                .add(
                        "array_to_string(list, separator)",
                        List.of(Type.list(Type.VARCHAR), Type.VARCHAR),
                        Type.VARCHAR,
                        "The elements that are not null, joined.",
                        building(ListFunctions::join));
    }

    static Kernel cardinality() {
        return RowKernels.ofLongs((call, row) -> Span.of(call, 0, row).length());
    }

    private static Definition ofList(UnaryOperator<Type> result, Kernel kernel) {
        return form(list -> List.of(), result, kernel);
    }

    private static Definition withElement(UnaryOperator<Type> result, Kernel kernel) {
        return form(list -> List.of(list.element()), result, kernel);
    }

    private static Definition form(Function<Type, List<Type>> others, UnaryOperator<Type> result, Kernel kernel) {
        return Containers.definition(Type.Kind.LIST, others, result, kernel);
    }

    private static Term construct(String name, List<Term> arguments) {
        if (arguments.isEmpty()) {
            throw Definition.mismatch(name, arguments);
        }
        Type element = Coercions.common(arguments);
        List<Term> values =
                arguments.stream().map(value -> Coercions.to(element, value)).toList();
        return Term.call(name, Type.list(element), values, ValueKernels.of(0, (call, row, columns, out) -> {
            columns.forEach(column -> ((ArrayBuilder) out).elements().append(column, row));
            ((ArrayBuilder) out).endList();
        }));
    }

    private static void elementAt(Invocation call, int row, VectorBuilder out) {
        Span list = Span.of(call, 0, row);
        list.appendElement(out, list.start() + within(list, longAt(call, 1, row)) - 1);
    }

    private static void slice(Invocation call, int row, VectorBuilder out) {
        Span list = Span.of(call, 0, row);
        long from = Math.max(1, within(list, longAt(call, 1, row)));
        long to = Math.min(list.length(), within(list, longAt(call, 2, row)));
        new Span(list.values(), (int) (list.start() + from - 1), (int) (list.start() + to)).appendTo(out);
    }

    /** A position that is at most one outside the list. */
    private static long within(Span list, long position) {
        return Math.max(0, Math.min(list.length() + 1L, position));
    }

    private static void contains(Invocation call, int row, List<FlatVector> values, VectorBuilder out) {
        if (call.argument(0).isNull(row) || call.argument(1).isNull(row)) {
            out.appendNull();
        } else {
            ((FixedBuilder) out).appendLong(Span.of(call, 0, row).find(values.get(0), row) >= 0 ? 1 : 0);
        }
    }

    private static void position(Invocation call, int row, List<FlatVector> values, VectorBuilder out) {
        int found = call.argument(0).isNull(row) ? -1 : Span.of(call, 0, row).find(values.get(0), row);
        if (found < 0) {
            out.appendNull();
        } else {
            ((FixedBuilder) out).appendLong(found - Span.of(call, 0, row).start() + 1L);
        }
    }

    private static void append(Invocation call, int row, List<FlatVector> values, VectorBuilder out) {
        if (!call.argument(0).isNull(row)) {
            Span.of(call, 0, row).addTo(out);
        }
        new Span(values.get(0), row, row + 1).appendTo(out);
    }

    private static void concat(Invocation call, int row, List<FlatVector> none, VectorBuilder out) {
        if (call.argument(0).isNull(row) && call.argument(1).isNull(row)) {
            out.appendNull();
            return;
        }
        for (int argument = 0; argument < call.argumentCount(); argument++) {
            if (!call.argument(argument).isNull(row)) {
                Span.of(call, argument, row).addTo(out);
            }
        }
        ((ArrayBuilder) out).endList();
    }

    private static Definition rearranged(Function<Span, IntStream> positions) {
        return ofList(SAME, building((call, row, out) -> {
            Span list = Span.of(call, 0, row);
            list.appendTo(out, positions.apply(list));
        }));
    }

    private static Definition extreme(boolean greatest) {
        return ofList(Type::element, building((call, row, out) -> {
            Span list = Span.of(call, 0, row);
            int position = list.positions()
                    .filter(at -> !list.values().isNull(at))
                    .boxed()
                    .min(greatest ? list.order().reversed() : list.order())
                    .orElse(-1);
            list.appendElement(out, position);
        }));
    }

    private static Term flatten(String name, List<Term> arguments) {
        Term flat = ofList(Type::element, building((call, row, out) -> {
                    Span lists = Span.of(call, 0, row);
                    lists.positions()
                            .forEach(at ->
                                    Span.of((ArrayVector) lists.values(), at).addTo(out));
                    ((ArrayBuilder) out).endList();
                }))
                .bind(name, arguments);
        if (flat.type().kind() != Type.Kind.LIST) {
            throw Definition.mismatch(name, arguments);
        }
        return flat;
    }

    private static void join(Invocation call, int row, VectorBuilder out) {
        Span list = Span.of(call, 0, row);
        BytesVector strings = (BytesVector) list.values();
        int[] present = list.positions().filter(at -> !strings.isNull(at)).toArray();
        int gap = call.argument(1).ints()[row];
        long length = IntStream.of(present)
                .mapToLong(at -> (long) strings.lengthAt(at) + gap)
                .sum();
        long target = ((BytesBuilder) out).appendUnwritten(Offsets.checked(Math.max(0, length - gap)));
        for (int i = 0; i < present.length; i++) {
            if (i > 0) {
                Bytes.copy(longAt(call, 1, row), target, gap);
                target += gap;
            }
            Bytes.copy(strings.addressAt(present[i]), target, strings.lengthAt(present[i]));
            target += strings.lengthAt(present[i]);
        }
    }
}
