package dev.sluice.formats.internal.table;

import java.util.regex.Pattern;

/**
 * What lies beside data files and is not data. Any other file is read, and fails if it is of another format, since a
 * file that is skipped by mistake makes a wrong result that nobody sees.
 */
final class StrayFiles {
    private static final Pattern STRAY = Pattern.compile(
            "(readme|license|notice)(\\.txt|\\.rst|\\.html)?|thumbs\\.db|desktop\\.ini|~\\$.*|.*(\\.md|\\.crc|\\.tmp|\\$folder\\$)",
            Pattern.CASE_INSENSITIVE);

    private StrayFiles() {}

    /** A partition's key may start with an underscore. */
    static boolean isHidden(String name) {
        return name.startsWith(".") || (name.startsWith("_") && name.indexOf('=') < 0);
    }

    static boolean isStray(String name, long size) {
        return size == 0 || STRAY.matcher(name).matches();
    }
}
