package dev.sluice.sql.internal.shell.output;

import java.util.HexFormat;
import org.jline.utils.WCWidth;

/** Text as a terminal shows it. */
public final class TerminalText {
    private TerminalText() {}

    /** Spells out the characters that would move the cursor, steer the terminal or reverse the rest of the line. */
    public static String harmless(String text) {
        StringBuilder shown = new StringBuilder(text.length());
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            switch (c) {
                case '\n' -> shown.append("\\n");
                case '\r' -> shown.append("\\r");
                case '\t' -> shown.append("\\t");
                default -> {
                    if (Character.isISOControl(c) || isSeparatorOrDirection(c)) {
                        shown.append("\\u")
                                .append(HexFormat.of().withUpperCase().toHexDigits(c));
                    } else {
                        shown.append(c);
                    }
                }
            }
        }
        return shown.toString();
    }

    /** The columns that harmless text takes: two for a wide character, and none for a combining mark. */
    public static int width(String text) {
        int width = 0;
        for (int i = 0; i < text.length(); ) {
            int codePoint = text.codePointAt(i);
            width += codePoint < 128 ? 1 : Math.max(0, WCWidth.wcwidth(codePoint));
            i += Character.charCount(codePoint);
        }
        return width;
    }

    private static boolean isSeparatorOrDirection(char c) {
        return (c >= 0x2028 && c <= 0x202E) || (c >= 0x2066 && c <= 0x2069);
    }
}
