package dev.sluice.internal.profile;

import java.util.ArrayDeque;
import java.util.Deque;

/**
 * Writes HTML that is also well-formed XML. Every text and every attribute's value is escaped here, so nothing that a user
 * has named can become markup. For one thread.
 */
final class Markup {
    private static final int MAX_TEXT_CHARACTERS = 10_000;

    private final StringBuilder out = new StringBuilder("<!DOCTYPE html>\n");
    private final Deque<String> openTags = new ArrayDeque<>();

    /** Attributes are given as a name, its value, the next name, and so on. */
    Markup open(String tag, Object... attributes) {
        start(tag, attributes);
        out.append('>');
        openTags.push(tag);
        return this;
    }

    Markup close() {
        out.append("</").append(openTags.pop()).append('>');
        return this;
    }

    /** An element with no end tag: one of SVG's, or a void one of HTML's. */
    Markup empty(String tag, Object... attributes) {
        start(tag, attributes);
        out.append("/>");
        return this;
    }

    Markup element(String tag, String text, Object... attributes) {
        return open(tag, attributes).text(text).close();
    }

    Markup text(String text) {
        escape(Words.shortened(text, MAX_TEXT_CHARACTERS));
        return this;
    }

    /** A browser reads no escapes in a style sheet, so this takes no text but ours. */
    Markup stylesheet() {
        out.append("<style>").append(Stylesheet.TEXT).append("</style>");
        return this;
    }

    @Override
    public String toString() {
        return out + "\n";
    }

    private void start(String tag, Object[] attributes) {
        out.append('<').append(tag);
        for (int i = 0; i < attributes.length; i += 2) {
            out.append(' ').append(attributes[i]).append("=\"");
            escape(attributes[i + 1].toString());
            out.append('"');
        }
    }

    private void escape(String text) {
        text.codePoints().forEach(c -> {
            switch (c) {
                case '&' -> out.append("&amp;");
                case '<' -> out.append("&lt;");
                case '>' -> out.append("&gt;");
                case '"' -> out.append("&quot;");
                case '\n', '\r', '\t' -> out.append((char) c);
                default -> out.appendCodePoint(isShowable(c) ? c : 0xFFFD);
            }
        });
    }

    private static boolean isShowable(int c) {
        // These would turn the text after a name or a literal around.
        boolean setsDirection = (c >= 0x202A && c <= 0x202E) || (c >= 0x2066 && c <= 0x2069);
        boolean isCharacter = Character.getType(c) != Character.SURROGATE && c != 0xFFFE && c != 0xFFFF;
        return isCharacter && !Character.isISOControl(c) && !setsDirection;
    }
}
