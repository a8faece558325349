package dev.sluice.internal.text;

import java.util.Collection;
import java.util.Locale;
import java.util.stream.Collectors;

/** Words the error for a name that is not among the known ones. */
public final class Names {
    private static final int MAX_LISTED = 20;
    private static final int MAX_EDITS = 2;

    private Names() {}

    /** For example: {@code no column "regoin" in [region, qty]. Did you mean "region"?} */
    public static String notFound(String what, String name, Collection<String> known) {
        String listed = known.stream().limit(MAX_LISTED).collect(Collectors.joining(", "));
        String more = known.size() > MAX_LISTED ? ", and " + (known.size() - MAX_LISTED) + " more" : "";
        return "no " + what + " \"" + name + "\" in [" + listed + more + "]." + suggestion(name, known);
    }

    private static String suggestion(String name, Collection<String> known) {
        String suggestion = "";
        int fewestEdits = Math.min(MAX_EDITS, name.length() / 2) + 1;
        for (String candidate : known) {
            if (Math.abs(candidate.length() - name.length()) < fewestEdits) {
                int edits = edits(name.toLowerCase(Locale.ROOT), candidate.toLowerCase(Locale.ROOT));
                if (edits < fewestEdits) {
                    fewestEdits = edits;
                    suggestion = " Did you mean \"" + candidate + "\"?";
                }
            }
        }
        return suggestion;
    }

    /** The Levenshtein distance. */
    private static int edits(String from, String to) {
        int[] row = new int[to.length() + 1];
        for (int j = 0; j < row.length; j++) {
            row[j] = j;
        }
        for (int i = 1; i <= from.length(); i++) {
            int diagonal = row[0];
            row[0] = i;
            for (int j = 1; j < row.length; j++) {
                int replace = diagonal + (from.charAt(i - 1) == to.charAt(j - 1) ? 0 : 1);
                diagonal = row[j];
                row[j] = Math.min(replace, Math.min(row[j], row[j - 1]) + 1);
            }
        }
        return row[to.length()];
    }
}
