package dev.sluice.type;

import static dev.sluice.error.ErrorCode.DUPLICATE_COLUMN;
import static dev.sluice.error.ErrorCode.INVALID_ARGUMENT;
import static dev.sluice.error.ErrorCode.UNKNOWN_COLUMN;

import dev.sluice.error.SluiceException;
import dev.sluice.internal.text.Names;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** The names and types of a row's columns, in order. Names are unique and case-sensitive. Immutable. */
public final class RowType {
    /** The type of rows that have no columns and can only be counted. */
    public static final RowType EMPTY = new RowType(List.of(), List.of());

    /** Up to this many names are searched faster than they are hashed. */
    private static final int FEW_COLUMNS = 8;

    private final List<String> names;
    private final List<Type> types;
    private final @Nullable Map<String, Integer> indexByName;

    private RowType(List<String> names, List<Type> types) {
        if (names.size() != types.size()) {
            throw new SluiceException(INVALID_ARGUMENT, names.size() + " column names for " + types.size() + " types");
        }
        this.names = List.copyOf(names);
        this.types = List.copyOf(types);
        this.indexByName = size() > FEW_COLUMNS ? new HashMap<>() : null;
        for (int i = 0; i < size(); i++) {
            String name = name(i);
            if (indexByName != null ? indexByName.putIfAbsent(name, i) != null : find(name) < i) {
                throw new SluiceException(DUPLICATE_COLUMN, "two columns are named \"" + name + "\". Rename one.");
            }
        }
    }

    /** Pairs names with types by position; throws {@code DUPLICATE_COLUMN} if a name comes twice. */
    public static RowType of(List<String> names, List<Type> types) {
        return new RowType(names, types);
    }

    public static RowType of(String name, Type type) {
        return of(List.of(name), List.of(type));
    }

    public static RowType of(String name1, Type type1, String name2, Type type2) {
        return of(List.of(name1, name2), List.of(type1, type2));
    }

    public static RowType of(String name1, Type type1, String name2, Type type2, String name3, Type type3) {
        return of(List.of(name1, name2, name3), List.of(type1, type2, type3));
    }

    /** These columns and one more. */
    public RowType and(String name, Type type) {
        return and(of(name, type));
    }

    /** These columns, then those of {@code other}. */
    public RowType and(RowType other) {
        List<String> allNames = new ArrayList<>(names);
        List<Type> allTypes = new ArrayList<>(types);
        allNames.addAll(other.names);
        allTypes.addAll(other.types);
        return of(allNames, allTypes);
    }

    /** The named columns, in the order given. */
    public RowType select(List<String> columns) {
        return columns.equals(names)
                ? this
                : of(columns, columns.stream().map(this::type).toList());
    }

    /** How many columns there are. */
    public int size() {
        return names.size();
    }

    public List<String> names() {
        return names;
    }

    public List<Type> types() {
        return types;
    }

    public String name(int index) {
        return names.get(index);
    }

    public Type type(int index) {
        return types.get(index);
    }

    /** The type of a column; throws {@code UNKNOWN_COLUMN} if there is none of that name. */
    public Type type(String name) {
        return types.get(indexOf(name));
    }

    public boolean contains(String name) {
        return find(name) >= 0;
    }

    /** The position of a column; throws {@code UNKNOWN_COLUMN} if there is none of that name. */
    public int indexOf(String name) {
        int index = find(name);
        if (index < 0) {
            throw new SluiceException(UNKNOWN_COLUMN, Names.notFound("column", name, names));
        }
        return index;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return this == other || (other instanceof RowType that && names.equals(that.names) && types.equals(that.types));
    }

    @Override
    public int hashCode() {
        return 31 * names.hashCode() + types.hashCode();
    }

    @Override
    public String toString() {
        StringJoiner text = new StringJoiner(", ", "(", ")");
        for (int i = 0; i < size(); i++) {
            text.add(name(i) + " " + type(i));
        }
        return text.toString();
    }

    private int find(String name) {
        return indexByName != null ? indexByName.getOrDefault(name, -1) : names.indexOf(name);
    }
}
