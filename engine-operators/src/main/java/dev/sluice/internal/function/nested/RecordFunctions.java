package dev.sluice.internal.function.nested;

import static dev.sluice.error.ErrorCode.INVALID_ARGUMENT;
import static dev.sluice.internal.function.kernel.RowKernels.building;

import dev.sluice.error.SluiceException;
import dev.sluice.internal.evaluate.Invocation;
import dev.sluice.internal.evaluate.Kernel;
import dev.sluice.internal.evaluate.Register;
import dev.sluice.internal.evaluate.Term;
import dev.sluice.internal.function.kernel.Definition;
import dev.sluice.internal.function.kernel.Family;
import dev.sluice.internal.vector.ArrayBuilder;
import dev.sluice.internal.vector.FixedBuilder;
import dev.sluice.internal.vector.RowBuilder;
import dev.sluice.internal.vector.RowVector;
import dev.sluice.internal.vector.VectorBuilder;
import dev.sluice.type.RowType;
import dev.sluice.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;

/** The catalog of functions of structs and maps. */
public final class RecordFunctions {
    private static final int KEY = 0;
    private static final int VALUE = 1;

    private RecordFunctions() {}

    public static Family family() {
        return new Family("Structs and maps")
                .add(
                        "struct(name string literal, value, ...)",
                        "STRUCT",
                        "A struct of the named values.",
                        RecordFunctions::struct)
                .add(
                        "field(struct STRUCT, name string literal)",
                        "the field's type",
                        "One field.",
                        RecordFunctions::field)
                .add(
                        "map(keys LIST(K), values LIST(V))",
                        "MAP(K, V)",
                        "Pairs two lists of one length. Keys are distinct and not null.",
                        RecordFunctions::map)
                .add(
                        "element_at(map MAP(K, V), key K)",
                        "V",
                        "The key's value, or null.",
                        lookup(map -> part(map, VALUE), ValueKernels.of(1, (call, row, keys, out) -> {
                            if (call.argument(0).isNull(row)) {
                                out.appendNull();
                            } else {
                                Span entries = Span.of(call, 0, row);
                                entries.field(VALUE)
                                        .appendElement(out, entries.field(KEY).find(keys.get(0), row));
                            }
                        })))
                .add(
                        "map_contains(map MAP(K, V), key K)",
                        "BOOLEAN",
                        "Whether it has the key.",
                        lookup(map -> Type.BOOLEAN, ValueKernels.of(1, (call, row, keys, out) -> {
                            if (call.argument(0).isNull(row) || call.argument(1).isNull(row)) {
                                out.appendNull();
                            } else {
                                ((FixedBuilder) out)
                                        .appendLong(
                                                Span.of(call, 0, row).field(KEY).find(keys.get(0), row) >= 0 ? 1 : 0);
                            }
                        })))
                .add(
                        "cardinality(map MAP(K, V))",
                        "BIGINT",
                        "The number of entries.",
                        whole(map -> Type.BIGINT, ListFunctions.cardinality()))
                .add("map_keys(map MAP(K, V))", "LIST(K)", "The keys.", listed(KEY))
                .add("map_values(map MAP(K, V))", "LIST(V)", "The values.", listed(VALUE))
                .add(
                        "map_entries(map MAP(K, V))",
                        "LIST(STRUCT)",
                        "Each `key` with its `value`.",
                        whole(
                                map -> Type.list(map.element()),
                                building((call, row, out) ->
                                        Span.of(call, 0, row).appendTo(out))));
    }

    private static Term struct(String name, List<Term> arguments) {
        if (arguments.isEmpty() || arguments.size() % 2 != 0) {
            throw Definition.mismatch(name, arguments);
        }
        List<String> names = new ArrayList<>();
        List<Term> values = new ArrayList<>();
        for (int i = 0; i < arguments.size(); i += 2) {
            names.add(fieldName(arguments.get(i)));
            values.add(arguments.get(i + 1));
        }
        Type type =
                Type.struct(RowType.of(names, values.stream().map(Term::type).toList()));
        return Term.call(name, type, values, ValueKernels.of(0, (call, row, fields, out) -> {
            for (int i = 0; i < fields.size(); i++) {
                ((RowBuilder) out).field(i).append(fields.get(i), row);
            }
            ((RowBuilder) out).endRow();
        }));
    }

    private static Term field(String name, List<Term> arguments) {
        Definition.requireCount(name, arguments, 2);
        RowType fields = arguments.get(0).type().fields();
        int index = fields.indexOf(fieldName(arguments.get(1)));
        return Term.call(name, fields.type(index), arguments, building((call, row, out) -> {
            Register structs = call.argument(0);
            out.append(((RowVector) structs.vectors()[row]).fields().get(index), structs.ints()[row]);
        }));
    }

    private static String fieldName(Term term) {
        if (term.value() instanceof String name) {
            return name;
        }
        throw new SluiceException(INVALID_ARGUMENT, "the name of a field must be a string literal");
    }

    private static Term map(String name, List<Term> arguments) {
        if (arguments.size() != 2
                || !arguments.stream().allMatch(list -> list.type().kind() == Type.Kind.LIST)) {
            throw Definition.mismatch(name, arguments);
        }
        Type type = Type.map(
                arguments.get(0).type().element(), arguments.get(1).type().element());
        return Term.call(name, type, arguments, building(RecordFunctions::pair));
    }

    private static void pair(Invocation call, int row, VectorBuilder out) {
        Span keys = Span.of(call, 0, row);
        Span values = Span.of(call, 1, row);
        if (keys.length() != values.length()) {
            throw call.failure(INVALID_ARGUMENT, "needs as many keys as values", row);
        }
        if (keys.distinct().length < keys.length() || keys.positions().anyMatch(keys.values()::isNull)) {
            throw call.failure(INVALID_ARGUMENT, "has a key that is null or repeated", row);
        }
        RowBuilder entries = (RowBuilder) ((ArrayBuilder) out).elements();
        for (int i = 0; i < keys.length(); i++) {
            entries.field(KEY).append(keys.values(), keys.start() + i);
            entries.field(VALUE).append(values.values(), values.start() + i);
            entries.endRow();
        }
        ((ArrayBuilder) out).endList();
    }

    private static Definition listed(int part) {
        return whole(
                map -> Type.list(part(map, part)),
                building((call, row, out) -> Span.of(call, 0, row).field(part).appendTo(out)));
    }

    private static Definition whole(UnaryOperator<Type> result, Kernel kernel) {
        return Containers.definition(Type.Kind.MAP, map -> List.of(), result, kernel);
    }

    private static Definition lookup(UnaryOperator<Type> result, Kernel kernel) {
        return Containers.definition(Type.Kind.MAP, map -> List.of(part(map, KEY)), result, kernel);
    }

    private static Type part(Type map, int index) {
        return map.element().fields().type(index);
    }
}
