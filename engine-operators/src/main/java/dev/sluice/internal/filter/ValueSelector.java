package dev.sluice.internal.filter;

import dev.sluice.internal.vector.Decoded;
import dev.sluice.internal.vector.DictionaryVector;
import dev.sluice.internal.vector.FlatVector;
import dev.sluice.internal.vector.Rows;
import dev.sluice.internal.vector.SelectedVector;
import dev.sluice.internal.vector.Vector;
import org.jspecify.annotations.Nullable;

/** Applies a {@link ValueTest} to any vector: it rejects nulls, and tests a dictionary's entries in place of its rows. */
final class ValueSelector implements RowSelector {
    private final ValueTest test;
    private final Decoded decoded = new Decoded();

    // Compared by identity and never read, so it need not be retained.
    private @Nullable FlatVector dictionary;
    private long rowsSeen;
    private @Nullable Verdicts verdicts;

    ValueSelector(ValueTest test) {
        this.test = test;
    }

    @Override
    public int select(Vector values, int[] rows, int count, int[] out) {
        Verdicts known = verdictsFor(values, count);
        return known == null
                ? testRows(values, rows, count, out)
                : known.keep(decoded.set(values, rows, count).positions(), rows, count, out);
    }

    @Override
    public boolean narrow(Vector values, RowMask mask) {
        if (values instanceof DictionaryVector encoded) {
            return verdicts != null && encoded.base() == dictionary && verdicts.narrow(encoded.codes(), mask);
        }
        if (!test.narrow(values, mask)) {
            return false;
        }
        mask.dropNulls(values.base());
        return true;
    }

    @Override
    public void close() {
        test.close();
    }

    /** Tests a dictionary once it has served as many rows as it has entries, which at worst doubles the work. */
    private @Nullable Verdicts verdictsFor(Vector values, int count) {
        Vector encoded = values instanceof SelectedVector selected ? selected.source() : values;
        FlatVector base = values.base();
        if (!(encoded instanceof DictionaryVector) || base.size() > Rows.MAX_BATCH) {
            return null;
        }
        if (base != dictionary) {
            dictionary = base;
            rowsSeen = 0;
            verdicts = null;
        }
        rowsSeen += count;
        if (verdicts == null && rowsSeen >= base.size()) {
            int[] passing = new int[base.size()];
            int kept = testRows(base, Rows.all(base.size()), base.size(), passing);
            verdicts = new Verdicts(base.size(), passing, kept);
        }
        return verdicts;
    }

    private int testRows(Vector values, int[] rows, int count, int[] out) {
        boolean[] nulls = decoded.set(values, rows, count).nulls();
        if (nulls == null) {
            return test.keep(decoded, rows, out);
        }
        int valid = NullSelector.keep(nulls, false, rows, count, out);
        return test.keep(decoded.set(values, out, valid), out, out);
    }
}
