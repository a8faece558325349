package dev.sluice.formats.internal.csv;

import dev.sluice.type.Type;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How one file spells one column.
 *
 * @param type null if it was not given and the sample has only nulls
 * @param given whether the user gave the type
 * @param numbers what the sample asks of a type, if it is all numbers
 * @param decimalSeparator null if nothing has settled it
 * @param dayFirst null if nothing has settled it
 * @param textNulls the unquoted cells that are null if the column is read as text
 * @param quotedTextNulls those of them that are null in quotes too
 */
record CsvColumn(
        String name,
        @Nullable Type type,
        boolean given,
        @Nullable NumberShape numbers,
        @Nullable Character decimalSeparator,
        @Nullable Boolean dayFirst,
        List<String> textNulls,
        List<String> quotedTextNulls) {
    /** The type that holds the column of this name from each of several files. */
    static Type commonType(List<CsvColumn> columns) {
        Type common = null;
        NumberShape shape = NumberShape.NONE;
        for (CsvColumn column : columns) {
            if (column.type != null) {
                shape = shape == null || column.numbers == null ? null : shape.and(column.numbers);
                common = shape != null ? shape.type() : widen(common, column.type);
            }
        }
        return common == null ? Type.VARCHAR : common;
    }

    /** For types other than numbers. */
    static Type widen(@Nullable Type one, Type other) {
        if (one == null || one.equals(other)) {
            return other;
        }
        return isLocal(one) && isLocal(other) ? Type.TIMESTAMP : Type.VARCHAR;
    }

    private static boolean isLocal(Type type) {
        return type.equals(Type.DATE) || type.equals(Type.TIMESTAMP);
    }
}
