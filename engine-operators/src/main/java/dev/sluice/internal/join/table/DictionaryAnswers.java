package dev.sluice.internal.join.table;

import dev.sluice.internal.vector.DictionaryVector;
import dev.sluice.internal.vector.FlatVector;
import dev.sluice.internal.vector.SelectedVector;
import dev.sluice.internal.vector.Vector;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Remembers an answer for each entry of the dictionary that the latest batches share. It works them out only once it
 * has seen as many rows as there are entries, so a large dictionary that is little used at most doubles the work. One
 * thread.
 */
public final class DictionaryAnswers {
    private static final int MAX_ENTRIES = 1 << 14;

    private final Function<FlatVector, int[]> answer;

    /** Only ever compared, so it needs no reference of its own. */
    private @Nullable FlatVector dictionary;

    private long rowsSeen;
    private int @Nullable [] answers;

    public DictionaryAnswers(Function<FlatVector, int[]> answer) {
        this.answer = answer;
    }

    /** The answers by position in the vector's base; null if its {@code rows} rows are better done one by one. */
    public int @Nullable [] of(Vector vector, int rows) {
        Vector source = vector instanceof SelectedVector selected ? selected.source() : vector;
        FlatVector base = source.base();
        if (!(source instanceof DictionaryVector) || base.size() > MAX_ENTRIES) {
            return null;
        }
        if (!base.equals(dictionary)) {
            dictionary = base;
            rowsSeen = 0;
            answers = null;
        }
        rowsSeen += rows;
        if (answers == null && rowsSeen >= base.size()) {
            answers = answer.apply(base);
        }
        return answers;
    }
}
