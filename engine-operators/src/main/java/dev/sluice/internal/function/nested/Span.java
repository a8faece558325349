package dev.sluice.internal.function.nested;

import dev.sluice.internal.evaluate.Invocation;
import dev.sluice.internal.evaluate.Register;
import dev.sluice.internal.vector.ArrayBuilder;
import dev.sluice.internal.vector.ArrayVector;
import dev.sluice.internal.vector.FlatVector;
import dev.sluice.internal.vector.Ordering;
import dev.sluice.internal.vector.RowVector;
import dev.sluice.internal.vector.VectorBuilder;
import java.util.Comparator;
import java.util.stream.IntStream;

/** The elements of one list, or the entries of one map: the positions from {@code start} up to {@code end}. */
record Span(FlatVector values, int start, int end) {
    /** Of a null list, none. */
    static Span of(Invocation call, int argument, int row) {
        Register lists = call.argument(argument);
        return of((ArrayVector) lists.vectors()[row], lists.ints()[row]);
    }

    static Span of(ArrayVector lists, int position) {
        int start = lists.startAt(position);
        return new Span(lists.elements(), start, lists.isNull(position) ? start : lists.startAt(position + 1));
    }

    int length() {
        return end - start;
    }

    /** The keys (0) or the values (1) of a map's entries. */
    Span field(int index) {
        return new Span(((RowVector) values).fields().get(index), start, end);
    }

    /** The position of the first element that equals a value, nulls included; -1 if there is none. */
    int find(FlatVector wanted, int position) {
        for (int at = start; at < end; at++) {
            if (Ordering.compare(values, at, wanted, position) == 0) {
                return at;
            }
        }
        return -1;
    }

    IntStream positions() {
        return IntStream.range(start, end);
    }

    Comparator<Integer> order() {
        return (left, right) -> Ordering.compare(values, left, values, right);
    }

    /** The position of each distinct element where it first appears. */
    int[] distinct() {
        int[] sorted =
                positions().boxed().sorted(order()).mapToInt(Integer::intValue).toArray();
        return IntStream.range(0, sorted.length)
                .filter(i -> i == 0 || order().compare(sorted[i - 1], sorted[i]) != 0)
                .map(i -> sorted[i])
                .sorted()
                .toArray();
    }

    /** Adds the elements to the list that is being built. */
    void addTo(VectorBuilder lists) {
        VectorBuilder elements = ((ArrayBuilder) lists).elements();
        for (int at = start; at < end; at++) {
            elements.append(values, at);
        }
    }

    /** Appends the elements as one whole list. */
    void appendTo(VectorBuilder lists) {
        addTo(lists);
        ((ArrayBuilder) lists).endList();
    }

    /** Appends the elements at some positions as one whole list. */
    void appendTo(VectorBuilder lists, IntStream positions) {
        positions.forEachOrdered(at -> ((ArrayBuilder) lists).elements().append(values, at));
        ((ArrayBuilder) lists).endList();
    }

    /** Appends the element at a position, or null if that is outside the list. */
    void appendElement(VectorBuilder out, long position) {
        if (position >= start && position < end) {
            out.append(values, (int) position);
        } else {
            out.appendNull();
        }
    }
}
