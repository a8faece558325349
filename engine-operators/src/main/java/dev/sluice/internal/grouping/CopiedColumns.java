package dev.sluice.internal.grouping;

import dev.sluice.internal.aggregate.Call;
import dev.sluice.internal.aggregate.FreshNames;
import dev.sluice.type.RowType;
import dev.sluice.type.Type;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Lays out the columns of an {@link ExpandNode}, and fills in its copies. One thread. */
final class CopiedColumns {
    private final RowType source;
    private final FreshNames names;
    private final Map<String, Type> types = new LinkedHashMap<>();

    CopiedColumns(RowType source, FreshNames names) {
        this.source = source;
        this.names = names;
    }

    RowType type() {
        return RowType.of(List.copyOf(types.keySet()), List.copyOf(types.values()));
    }

    /** Adds a column of the source, which only these copies fill. */
    void keep(String column, List<ExpandNode.Copy> copies) {
        copy(column, column, copies);
    }

    /** Adds a column for which copies have constants. */
    String constant(String stem, Type type) {
        String name = names.like(stem);
        types.put(name, type);
        return name;
    }

    /** The same call over new columns, masked so that it reads only these copies. */
    Call move(Call call, List<ExpandNode.Copy> copies) {
        List<String> inputs = new ArrayList<>();
        call.inputs().forEach(input -> inputs.add(copy(input, names.like(input + "_copy"), copies)));
        if (call.mask() != null) {
            return call.reading(inputs, copy(call.mask(), names.like(call.mask() + "_copy"), copies));
        }
        String mask = constant("in_copy", Type.BOOLEAN);
        copies.forEach(copy -> copy.constants().put(mask, true));
        return call.reading(inputs, mask);
    }

    private String copy(String column, String name, List<ExpandNode.Copy> copies) {
        types.put(name, source.type(column));
        copies.forEach(copy -> copy.columns().put(name, column));
        return name;
    }
}
