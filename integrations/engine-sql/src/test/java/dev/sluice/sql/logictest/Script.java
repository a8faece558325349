package dev.sluice.sql.logictest;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** The records of a sqllogictest file that apply to PostgreSQL, whose rules Sluice follows. */
final class Script {
    private static final String DIALECT = "postgresql";

    sealed interface Entry {}

    /** A statement that succeeds. One that is meant to fail changes nothing, so it is left out. */
    record Statement(String text) implements Entry {}

    record Query(int line, String text, Expected expected) implements Entry {}

    private final List<Entry> entries = new ArrayList<>();
    private final Map<String, List<String>> resultsByLabel = new HashMap<>();

    private Script() {}

    static List<Entry> parse(String text) {
        Script script = new Script();
        List<String> lines = text.lines().toList();
        int start = 0;
        while (start < lines.size()) {
            int end = start;
            while (end < lines.size() && !lines.get(end).isBlank()) {
                end++;
            }
            if (!script.read(lines.subList(start, end), start + 1)) {
                break;
            }
            start = end + 1;
        }
        return script.entries;
    }

    /** Reads the lines between two blank ones; returns whether the script goes on. */
    private boolean read(List<String> lines, int firstLine) {
        boolean applies = true;
        for (int i = 0; i < lines.size(); i++) {
            if (lines.get(i).startsWith("#")) {
                continue;
            }
            List<String> words = List.of(lines.get(i).strip().split("\\s+"));
            List<String> body = lines.subList(i + 1, lines.size());
            switch (words.get(0)) {
                case "skipif" -> applies &= !words.get(1).equals(DIALECT);
                case "onlyif" -> applies &= words.get(1).equals(DIALECT);
                case "hash-threshold" -> {} // Each result shows for itself whether it is hashed.
                case "halt" -> {
                    return !applies;
                }
                case "statement" -> {
                    if (applies && words.get(1).equals("ok")) {
                        entries.add(new Statement(String.join("\n", body)));
                    }
                    return true;
                }
                case "query" -> {
                    Query query = query(firstLine + i, words, body);
                    if (applies) {
                        entries.add(query);
                    }
                    return true;
                }
                default -> throw new IllegalArgumentException("line " + (firstLine + i) + ": " + lines.get(i));
            }
        }
        return true;
    }

    private Query query(int line, List<String> header, List<String> body) {
        int separator = body.indexOf("----");
        List<String> results = separator < 0 ? List.of() : body.subList(separator + 1, body.size());
        if (header.size() > 3) {
            List<String> earlier = resultsByLabel.putIfAbsent(header.get(3), results);
            if (separator < 0 && earlier != null) {
                results = earlier;
            }
        }
        Expected.Sort sort = header.size() > 2
                ? Expected.Sort.valueOf(header.get(2).toUpperCase(Locale.ROOT))
                : Expected.Sort.NOSORT;
        String text = String.join("\n", separator < 0 ? body : body.subList(0, separator));
        return new Query(line, text, new Expected(header.get(1), sort, results));
    }
}
