package dev.sluice.formats.internal.csv;

import static dev.sluice.error.ErrorCode.AMBIGUOUS_FILE;

import dev.sluice.error.SluiceException;
import dev.sluice.formats.internal.storage.InputFile;
import dev.sluice.formats.internal.storage.Range;
import dev.sluice.formats.internal.storage.ReadErrors;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;

/** Profiles all the rows of a small file, and those at the start and at several places of a large one. It blocks. */
final class Sample {
    private static final int WHOLE_FILE = 4 << 20;
    private static final int START = 1 << 20;
    private static final int PLACES = 16;
    private static final int PLACE_BYTES = 64 << 10;
    private static final int USUAL_COMPRESSION = 4;

    private final InputFile file;
    private final Layout layout;
    private final ReadSettings settings;
    private final ColumnProfile[] profiles;
    private final FooterWatch footerWatch;
    private final TotalsWatch totalsWatch = new TotalsWatch(this::line);
    private final RowParser parser;

    /** Where the rows being read start, if their lines are not known, or else -1. */
    private long offset = -1;

    private boolean atEnd;
    private long rows;
    private long characters;

    /** About how many characters of rows the file has. */
    private long allCharacters;

    private Sample(InputFile file, Layout layout, ReadSettings settings) {
        this.file = file;
        this.layout = layout;
        this.settings = settings;
        this.profiles = new ColumnProfile[layout.names().size()];
        this.footerWatch = new FooterWatch(() -> place(layout.names().get(0)));
        RowParser.Cells[] cells = new RowParser.Cells[profiles.length];
        Arrays.setAll(
                profiles,
                index -> new ColumnProfile(settings, () -> place(layout.names().get(index))));
        HeaderWatch headerWatch = new HeaderWatch(layout.names());
        for (int index = 0; index < cells.length; index++) {
            cells[index] = footerWatch.watch(index, profiles[index]);
            if (settings.header() == null) {
                cells[index] = headerWatch.watch(index, cells[index]);
            }
            if (file.size() <= WHOLE_FILE && !Boolean.FALSE.equals(settings.skipTotals())) {
                cells[index] = totalsWatch.watch(index, profiles[index], cells[index]);
            }
        }
        this.parser = new RowParser(file.name(), layout, settings, cells);
    }

    /** The window is at the start of the file. */
    static Sample of(InputFile file, TextWindow window, Layout layout, ReadSettings settings) {
        Sample sample = new Sample(file, layout, settings);
        boolean atPlaces = file.size() > WHOLE_FILE && !window.isCompressed() && startsAnywhere(settings.charset());
        sample.atEnd = sample.readStart(window, atPlaces ? START : WHOLE_FILE);
        sample.allCharacters =
                sample.atEnd ? sample.characters : file.size() * (window.isCompressed() ? USUAL_COMPRESSION : 1);
        for (int place = 1; atPlaces && place <= PLACES; place++) {
            sample.atEnd = sample.readAt(place == PLACES ? file.size() - PLACE_BYTES : file.size() / PLACES * place);
        }
        if (sample.atEnd) {
            sample.refuseTotals();
            sample.refuseFooter();
        }
        return sample;
    }

    /** The lines of rows that their sums show to be totals. The profiles include them. */
    List<Long> totalsLines() {
        return atEnd ? totalsWatch.lines(Boolean.TRUE.equals(settings.skipTotals())) : List.of();
    }

    List<ColumnProfile> profiles() {
        return List.of(profiles);
    }

    /** Exact if the sample is the whole file. */
    long estimateRows() {
        return Math.round(rows * Math.max(1, allCharacters / (double) Math.max(1, characters)));
    }

    /** A row of totals would be counted twice by every sum. */
    private void refuseTotals() {
        if (settings.skipTotals() != null || profiles.length == 1) {
            return;
        }
        long line = parser.lineOfLoneTotal();
        if (line > 0) {
            throw new SluiceException(
                            AMBIGUOUS_FILE, "the last row may be data or the total of the others. Set skipTotals")
                    .in(file.name() + (offset < 0 ? ", line " + line : ", last row"));
        }
        List<Long> lines = totalsLines();
        if (!lines.isEmpty()) {
            throw new SluiceException(
                            AMBIGUOUS_FILE,
                            "a row holds the sum of the others, so it may be their total. Set skipTotals")
                    .in(file.name() + ", line " + lines.get(lines.size() - 1));
        }
    }

    /** A given type settles it, since it either takes the words or fails at them. */
    private void refuseFooter() {
        ColumnProfile.Doubt footer = footerWatch.footer();
        if (footer != null
                && parser.lineOfLoneTotal() == 0
                && totalsLines().isEmpty()
                && settings.schema() == null
                && !settings.columnTypes().containsKey(layout.names().get(0))) {
            throw footer.error(
                    "the last rows may be a footer. Set skipRowsStartingWith to leave them out, or columnType"
                            + " to read the column as text");
        }
    }

    /** Returns whether it reached the end of the file. */
    private boolean readStart(TextWindow window, int length) {
        window.skip(layout.firstRowOffset());
        for (int read = 0; read < length; ) {
            try (Chunk chunk = window.nextChunk(layout.dialect(), CsvFormat.CHUNK_LENGTH)) {
                if (chunk == null) {
                    return true;
                }
                profile(chunk.text(), chunk.firstLine());
                read += chunk.text().length();
            }
        }
        return false;
    }

    /** The first line break may lie within quotes, so a place counts only if all its rows are well formed. Returns whether it does. */
    private boolean readAt(long start) {
        byte[] bytes = ReadErrors.await(file.readAll(new Range(start, PLACE_BYTES), Runnable::run), file.name());
        String text = new String(bytes, settings.charset());
        text = text.substring(Lines.skip(text, 0, 1));
        if (start + PLACE_BYTES < file.size()) {
            text = text.substring(0, layout.dialect().wholeRecords(text));
        }
        if (!isWellFormed(text)) {
            return false;
        }
        offset = start;
        profile(text, 1);
        return true;
    }

    private void profile(String text, long firstLine) {
        parser.start(text, firstLine);
        rows += parser.read(Integer.MAX_VALUE);
        characters += text.length();
    }

    private boolean isWellFormed(String text) {
        RowParser trial = new RowParser(file.name(), layout, settings, new RowParser.Cells[profiles.length]);
        trial.start(text, 1);
        try {
            trial.read(Integer.MAX_VALUE);
            return true;
        } catch (SluiceException e) {
            return false;
        }
    }

    private long line() {
        return parser.line();
    }

    private String place(String column) {
        return offset < 0 ? parser.place() : file.name() + ", after byte " + offset + ", column \"" + column + "\"";
    }

    private static boolean startsAnywhere(Charset charset) {
        return charset.equals(StandardCharsets.UTF_8)
                || (charset.canEncode() && charset.newEncoder().maxBytesPerChar() == 1);
    }
}
