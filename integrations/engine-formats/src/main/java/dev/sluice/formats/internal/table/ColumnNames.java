package dev.sluice.formats.internal.table;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Makes a file's names fit for a row type, which allows no repeats. */
public final class ColumnNames {
    private ColumnNames() {}

    /** A name that comes again gets the first number from {@code firstSuffix} on that makes it unlike all others. */
    public static List<String> distinct(List<String> names, int firstSuffix) {
        Set<String> taken = new HashSet<>(names);
        Map<String, Integer> lastSuffix = new HashMap<>();
        List<String> distinct = new ArrayList<>();
        for (String name : names) {
            String chosen = name;
            if (lastSuffix.putIfAbsent(name, firstSuffix - 1) != null) {
                do {
                    chosen = name + "_" + lastSuffix.merge(name, 1, Integer::sum);
                } while (!taken.add(chosen));
            }
            distinct.add(chosen);
        }
        return List.copyOf(distinct);
    }
}
