package dev.sluice.formats.internal.table;

import static dev.sluice.error.ErrorCode.AMBIGUOUS_FILE;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.error.SluiceException;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads folder names of the form {@code key=value}, as Hive, Spark and DuckDB write them. */
final class PartitionFolders {
    private static final Set<String> NULLS = Set.of("__HIVE_DEFAULT_PARTITION__", "NULL");
    private static final Pattern ESCAPES = Pattern.compile("(?:%\\p{XDigit}{2})++");

    private PartitionFolders() {}

    static Map<String, @Nullable String> parse(List<String> folders, String file) {
        Map<String, @Nullable String> partition = new LinkedHashMap<>();
        for (String folder : folders) {
            int equals = folder.indexOf('=');
            if (equals > 0) {
                String key = unescape(folder.substring(0, equals));
                String value = folder.substring(equals + 1);
                if (partition.containsKey(key)) {
                    throw new SluiceException(
                            AMBIGUOUS_FILE, file + " is in two partition folders with the key \"" + key + "\"");
                }
                partition.put(key, NULLS.contains(value) ? null : unescape(value));
            }
        }
        return partition.isEmpty() ? Map.of() : partition;
    }

    /** Unlike in a URL's query, a plus sign is itself, and so is a percent sign that starts no escape. */
    private static String unescape(String text) {
        if (text.indexOf('%') < 0) {
            return text;
        }
        return ESCAPES.matcher(text)
                .replaceAll(run -> Matcher.quoteReplacement(
                        new String(HexFormat.of().withPrefix("%").parseHex(run.group()), UTF_8)));
    }
}
