package dev.sluice.docs;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** One Markdown file of the manual. */
record Page(Path path, String text) {
    private static final Path ROOT = Path.of("..");
    private static final Pattern BLOCK = Pattern.compile("(?ms)^```(\\w*)\n(.*?)^```$(?=\\s*^```text\n(.*?)^```$|)");
    private static final Pattern HEADING = Pattern.compile("(?m)^#+ (.*)$");

    /** A fenced block. {@code output} is the text block directly after it, or null. */
    record Block(Page page, int line, String language, String code, String output) {
        @Override
        public String toString() {
            return page + ":" + line;
        }
    }

    static List<Page> all() throws IOException {
        try (Stream<Path> docs = Files.walk(ROOT.resolve("docs"))) {
            return Stream.concat(Stream.of(ROOT.resolve("README.md")), docs.sorted())
                    .filter(path -> path.toString().endsWith(".md"))
                    .map(Page::read)
                    .toList();
        }
    }

    static Page named(String name) {
        return read(ROOT.resolve("docs").resolve(name));
    }

    static Page read(Path path) {
        try {
            return new Page(path, Files.readString(path).replace("\r\n", "\n"));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    List<Block> blocks() {
        return BLOCK.matcher(text)
                .results()
                .map(block -> new Block(this, lineOf(block.start()), block.group(1), block.group(2), block.group(3)))
                .toList();
    }

    /** The text outside its blocks. */
    String prose() {
        return BLOCK.matcher(text).replaceAll("");
    }

    /** What may follow a {@code #} in a link to this page, as GitHub derives it from the headings. */
    List<String> anchors() {
        return HEADING.matcher(prose())
                .results()
                .map(heading -> heading.group(1)
                        .toLowerCase(Locale.ROOT)
                        .replaceAll("[^\\w -]", "")
                        .replace(' ', '-'))
                .toList();
    }

    @Override
    public String toString() {
        return path.getFileName().toString();
    }

    private int lineOf(int offset) {
        return (int) text.substring(0, offset).lines().count() + 1;
    }
}
