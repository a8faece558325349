package dev.sluice.formats.internal.parquet.read;

import dev.sluice.batch.Column;
import dev.sluice.connector.ColumnTest;
import dev.sluice.formats.internal.parquet.layout.Field;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One leaf's part of the batch that is being made. It stays in dictionary codes unless a page of it has none, which is so
 * after a writer's dictionary has overflowed.
 *
 * <p>While it is filled it has only the values that are not null. After {@link #finish} it has a slot for each row.
 */
final class Decoded {
    private final Scratch scratch;
    private final Converter converter;
    private final Values values;

    /** Of the values that follow {@link #values}. */
    private int[] codes = {};

    private int coded;
    private @Nullable Dictionary dictionary;
    private boolean @Nullable [] nulls;

    Decoded(Field.Leaf leaf, Scratch scratch) {
        this.scratch = scratch;
        this.converter = new Converter(leaf, scratch);
        this.values = new Values(leaf, scratch);
    }

    /** Fills {@code rows} with those that pass every test; returns how many do. */
    static int keep(Column column, List<ColumnTest> tests, int[] rows) {
        int count = column.size();
        Selection.number(rows, count);
        for (ColumnTest test : tests) {
            count = test.keep(column, rows, count);
        }
        return count;
    }

    void clear() {
        values.count = 0;
        coded = 0;
        nulls = null;
    }

    /** How many values there are. */
    int count() {
        return values.count + coded;
    }

    /** Where to append values that are not coded. */
    Values plain() {
        if (coded > 0) {
            values.gather(Objects.requireNonNull(dictionary).values(), codes, coded);
            coded = 0;
        }
        return values;
    }

    /** Appends the next codes of a page: the picked ones or, without picks, all. */
    void addCodes(Dictionary entries, Hybrid page, int count, @Nullable Picks picks) {
        dictionary = entries;
        codes = scratch.fit(codes, (long) coded + count);
        if (picks == null) {
            page.read(codes, coded, count);
        } else {
            page.read(codes, coded, picks);
        }
        if (1L << page.width() > entries.nullCode()) {
            checkCodes(codes, coded, coded + count, entries.nullCode() - 1);
        }
        coded += count;
    }

    /** Ends the filling. The nulls stay the caller's array, which {@link #keep} changes. */
    void finish(boolean[] slotIsNull, int slots) {
        boolean anyNull = count() < slots;
        nulls = anyNull ? slotIsNull : null;
        if (values.count > 0 || coded == 0) {
            plain().spread(slotIsNull, slots);
        } else if (anyNull) {
            int nullCode = Objects.requireNonNull(dictionary).nullCode();
            codes = scratch.fit(codes, slots);
            for (int slot = slots - 1; slot >= coded; slot--) {
                codes[slot] = slotIsNull[slot] ? nullCode : codes[--coded];
            }
            coded = slots;
        }
    }

    /** Fills {@code slots} with those that pass every test; returns how many do. */
    int test(List<ColumnTest> tests, int[] slots) {
        if (coded == 0) {
            try (Column column = toColumn()) {
                return keep(column, tests, slots);
            }
        }
        byte[] passing = Objects.requireNonNull(dictionary).passing(tests);
        int[] all = codes;
        int kept = 0;
        for (int slot = 0, count = coded; slot < count; slot++) {
            slots[kept] = slot;
            kept += passing[all[slot]];
        }
        return kept;
    }

    /** Drops all but these slots, which rise. */
    void keep(int[] slots, int kept) {
        if (coded > 0) {
            compact(codes, slots, kept);
            coded = kept;
        } else {
            values.keep(slots, kept);
        }
        for (int i = 0; nulls != null && i < kept; i++) {
            nulls[i] = nulls[slots[i]];
        }
    }

    /** Strings stay coded. Numbers do not, since looking one up costs as much as any work on it. */
    Column toColumn() {
        return coded > 0 && !values.areWords
                ? Column.dictionary(
                        scratch.memory(), Objects.requireNonNull(dictionary).column(), codes, null, coded)
                : converter.toColumn(plain(), nulls);
    }

    long size() {
        return values.size() + (long) Long.BYTES * coded;
    }

    static void compact(int[] items, int[] positions, int kept) {
        for (int i = 0; i < kept; i++) {
            items[i] = items[positions[i]];
        }
    }

    private static void checkCodes(int[] codes, int from, int to, int most) {
        int signs = 0;
        for (int i = from; i < to; i++) {
            signs |= codes[i] | (most - codes[i]);
        }
        BadPageException.check(signs >= 0, "a value is not in its column chunk's dictionary");
    }
}
