package dev.sluice.formats.internal.table;

import static dev.sluice.error.ErrorCode.INVALID_ARGUMENT;

import dev.sluice.error.SluiceException;
import java.nio.file.FileSystem;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/** A pattern for the paths below a folder. Immutable. */
final class Glob {
    private static final Pattern HIDDEN_NAME = Pattern.compile("(^|[/{,])[._]");

    private final String pattern;
    private final PathMatcher matcher;

    Glob(FileSystem system, String pattern) {
        this.pattern = pattern;
        try {
            this.matcher = system.getPathMatcher("glob:" + withOptionalFolders(pattern));
        } catch (PatternSyntaxException e) {
            throw new SluiceException(INVALID_ARGUMENT, "\"" + pattern + "\" is not a glob: " + e.getDescription());
        }
    }

    static boolean isPattern(String name) {
        return name.chars().anyMatch(letter -> "*?[{".indexOf(letter) >= 0);
    }

    boolean matches(Path relative) {
        return matcher.matches(relative);
    }

    /** The most names that a matching path has. */
    int depth() {
        return pattern.contains("**")
                ? Integer.MAX_VALUE
                : 1 + (int) pattern.chars().filter(letter -> letter == '/').count();
    }

    /** Whether the pattern spells out the dot or underscore that a hidden name starts with. */
    boolean asksFor(String hidden) {
        return HIDDEN_NAME
                .matcher(pattern)
                .results()
                .anyMatch(found -> pattern.charAt(found.end() - 1) == hidden.charAt(0));
    }

    @Override
    public String toString() {
        return pattern;
    }

    /** Lets two stars and a slash match no folder at all, as they do in shells but not in the JDK. */
    private static String withOptionalFolders(String pattern) {
        return pattern.replaceAll("(?<=^|/)\\*\\*/(?![^{]*})", "{**/,}");
    }
}
