package dev.sluice.formats.internal.parquet.read;

import dev.sluice.batch.Column;
import dev.sluice.formats.internal.parquet.layout.Field;
import dev.sluice.memory.MemoryPool;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** Puts lists, maps and structs together from the levels and values that their leaves' readers hold. */
final class Assembler {
    private final Function<Field.Leaf, NestedReader> readers;
    private final Scratch scratch;
    private final MemoryPool memory;

    /**
     * Which entries start a slot of a field: within a list those that start one of its elements, and otherwise each that
     * starts a row.
     */
    private record Slots(int repetition, int definition) {
        static final Slots ROWS = new Slots(0, 0);

        boolean startAt(NestedReader levels, int entry) {
            return levels.repetitions[entry] <= repetition && levels.definitions[entry] >= definition;
        }
    }

    private Assembler(Function<Field.Leaf, NestedReader> readers, Scratch scratch) {
        this.readers = readers;
        this.scratch = scratch;
        this.memory = scratch.memory();
    }

    static Column assemble(Field field, Function<Field.Leaf, NestedReader> readers, MemoryPool memory) {
        try (Scratch scratch = new Scratch(memory)) {
            return new Assembler(readers, scratch).column(field, Slots.ROWS);
        }
    }

    private Column column(Field field, Slots slots) {
        // Any leaf's levels tell the shape of all that is above it.
        NestedReader levels = readers.apply(field.leaves().get(0));
        boolean[] nulls = scratch.fit(new boolean[0], levels.entries);
        int count = 0;
        int present = 0;
        for (int entry = 0; entry < levels.entries; entry++) {
            if (slots.startAt(levels, entry)) {
                boolean isNull = levels.definitions[entry] < field.definition();
                nulls[count++] = isNull;
                present += isNull ? 0 : 1;
            }
        }
        if (field instanceof Field.Struct struct) {
            return struct(struct, slots, nulls, count);
        }
        if (field instanceof Field.Repeated list) {
            return list(list, slots, levels, nulls, count);
        }
        BadPageException.check(present == levels.decoded.count(), "a page's levels contradict each other");
        levels.decoded.finish(nulls, count);
        return levels.decoded.toColumn();
    }

    private Column struct(Field.Struct struct, Slots slots, boolean[] nulls, int count) {
        List<Column> fields = new ArrayList<>();
        try {
            for (Field field : struct.fields()) {
                fields.add(
                        field instanceof Field.Absent
                                ? Column.constant(memory, field.type(), null, count)
                                : column(field, slots));
            }
            return Column.struct(memory, struct.type(), fields, nulls, count);
        } finally {
            fields.forEach(Column::close);
        }
    }

    private Column list(Field.Repeated list, Slots slots, NestedReader levels, boolean[] nulls, int count) {
        Slots elements = new Slots(list.repetition(), list.definition() + 1);
        int[] offsets = scratch.fit(new int[0], count + 1L);
        int slot = 0;
        int seen = 0;
        for (int entry = 0; entry < levels.entries; entry++) {
            if (slots.startAt(levels, entry)) {
                offsets[slot++] = seen;
            }
            seen += elements.startAt(levels, entry) ? 1 : 0;
        }
        offsets[count] = seen;
        try (Column values = column(list.element(), elements)) {
            return Column.list(memory, list.type(), values, offsets, nulls, count);
        }
    }
}
