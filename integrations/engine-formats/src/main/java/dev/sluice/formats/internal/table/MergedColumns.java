package dev.sluice.formats.internal.table;

import static dev.sluice.error.ErrorCode.TYPE_MISMATCH;

import dev.sluice.error.SluiceException;
import dev.sluice.type.RowType;
import dev.sluice.type.Type;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The columns of several files, paired by name, in the order in which they first appear. */
final class MergedColumns {
    private MergedColumns() {}

    static RowType of(List<FileContents> files) {
        Map<String, FileContents> firstWith = new LinkedHashMap<>();
        for (FileContents file : files) {
            for (String name : file.rowType().names()) {
                FileContents first = firstWith.computeIfAbsent(name, absent -> file);
                Type type = file.rowType().type(name);
                if (!type.equals(first.rowType().type(name))) {
                    throw new SluiceException(
                            TYPE_MISMATCH,
                            "column \"" + name + "\" is " + first.rowType().type(name) + " in "
                                    + first.file().name() + " but " + type + " in "
                                    + file.file().name());
                }
            }
        }
        return RowType.of(
                List.copyOf(firstWith.keySet()),
                firstWith.entrySet().stream()
                        .map(first -> first.getValue().rowType().type(first.getKey()))
                        .toList());
    }
}
