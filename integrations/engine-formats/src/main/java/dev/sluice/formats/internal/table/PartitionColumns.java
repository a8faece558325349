package dev.sluice.formats.internal.table;

import static dev.sluice.error.ErrorCode.AMBIGUOUS_FILE;
import static dev.sluice.error.ErrorCode.TYPE_MISMATCH;

import dev.sluice.error.SluiceException;
import dev.sluice.type.RowType;
import dev.sluice.type.Type;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The columns that a table's folders give. Immutable. */
final class PartitionColumns {
    private final RowType type;
    private final Set<String> keys;
    private final String firstFile;

    private PartitionColumns(RowType type, String firstFile) {
        this.type = type;
        this.keys = Set.copyOf(type.names());
        this.firstFile = firstFile;
    }

    /** A key takes the first type that spells all its values: that of a stored column of its name, BIGINT, DATE, VARCHAR. */
    static PartitionColumns of(List<ListedFile> files, RowType stored) {
        List<String> keys = List.copyOf(files.get(0).partition().keySet());
        List<Type> types = keys.stream().map(key -> infer(key, files, stored)).toList();
        PartitionColumns columns = new PartitionColumns(
                RowType.of(keys, types), files.get(0).file().name());
        files.forEach(columns::checkKeys);
        return columns;
    }

    RowType type() {
        return type;
    }

    /** The stored columns that no folder overrides, and then these. */
    RowType after(RowType stored) {
        return stored.select(stored.names().stream()
                        .filter(name -> !keys.contains(name))
                        .toList())
                .and(type);
    }

    void checkKeys(ListedFile listed) {
        if (!listed.partition().keySet().equals(keys)) {
            throw new SluiceException(
                    AMBIGUOUS_FILE,
                    listed.file().name() + " has the partition keys "
                            + listed.partition().keySet() + " but " + firstFile + " has " + type.names()
                            + ". Choose files with the same keys, as FileSet.matching can.");
        }
    }

    @Nullable
    Object value(ListedFile listed, String key) {
        String text = listed.partition().get(key);
        Object value = text == null ? null : parse(text, type.type(key));
        if (text != null && value == null) {
            throw new SluiceException(
                    TYPE_MISMATCH,
                    "partition key \"" + key + "\" is " + type.type(key) + " in the table but not in "
                            + listed.file().name() + ". Make the table again.");
        }
        return value;
    }

    private static Type infer(String key, List<ListedFile> files, RowType stored) {
        List<String> texts = files.stream()
                .map(file -> file.partition().get(key))
                .filter(Objects::nonNull)
                .distinct()
                .toList();
        Stream<Type> declared = stored.contains(key) ? Stream.of(stored.type(key)) : Stream.empty();
        return Stream.concat(declared, texts.isEmpty() ? Stream.empty() : Stream.of(Type.BIGINT, Type.DATE))
                .filter(type -> texts.stream().allMatch(text -> parse(text, type) != null))
                .findFirst()
                .orElse(Type.VARCHAR);
    }

    /** Null unless the text is the value's own spelling, so that {@code 007} is no number. */
    private static @Nullable Object parse(String text, Type type) {
        try {
            Object value = switch (type.kind()) {
                case VARCHAR -> text;
                case BOOLEAN -> Boolean.valueOf(text);
                case TINYINT -> Byte.valueOf(text);
                case SMALLINT -> Short.valueOf(text);
                case INTEGER -> Integer.valueOf(text);
                case BIGINT -> Long.valueOf(text);
                case DATE -> text.length() == "2000-01-01".length() ? LocalDate.parse(text) : null;
                default -> null;
            };
            return value != null && value.toString().equals(text) ? value : null;
        } catch (NumberFormatException | DateTimeException e) {
            return null;
        }
    }
}
