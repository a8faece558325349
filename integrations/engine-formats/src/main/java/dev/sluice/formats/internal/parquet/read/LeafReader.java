package dev.sluice.formats.internal.parquet.read;

import dev.sluice.formats.internal.parquet.layout.Chunk;
import dev.sluice.formats.internal.parquet.layout.Field;
import dev.sluice.formats.internal.storage.RangeStream;
import dev.sluice.formats.internal.storage.SourceMemory;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.jspecify.annotations.Nullable;

/**
 * Reads the selected rows of one leaf. It never waits: where bytes are missing it says what to wait for, and goes on from
 * there when it is called again. Subclasses find the rows among the entries of a page; this class has the page's values.
 */
abstract class LeafReader implements AutoCloseable {
    /** A pause follows a longer step, so that the driver can stop or yield before the next. */
    private static final int LONG_STEP_BYTES = 1 << 20;

    final Field.Leaf leaf;
    final Scratch scratch;
    final Decoded decoded;

    private final PageReader pages;
    private final Scratch pageScratch;
    private @Nullable Dictionary dictionary;
    private @Nullable Page page;
    private @Nullable Hybrid codes;
    private @Nullable ValueDecoder decoder;

    LeafReader(Field.Leaf leaf, Chunk chunk, RangeStream stream, SourceMemory memory) {
        this.leaf = leaf;
        this.scratch = new Scratch(memory.pool());
        this.pageScratch = new Scratch(memory.pool());
        this.decoded = new Decoded(leaf, scratch);
        this.pages = new PageReader(leaf, chunk, stream, memory);
    }

    /** Forgets the last batch. */
    abstract void startBatch();

    /** Null once {@link #decoded} has the selection, which comes after all earlier ones; or else what to wait for. */
    abstract @Nullable CompletableFuture<?> read(Selection selection);

    /** Says that a data page comes next, and asks whether to load it. The answer may be asked for again. */
    abstract boolean wants(PageReader next);

    /** Says that {@link #page} is a new one. */
    abstract void enter(Page loaded);

    /** Null before the first page and after the last. */
    final @Nullable Page page() {
        return page;
    }

    /** Moves to the next page that is wanted, or returns what to wait for, before or after it. */
    final @Nullable CompletableFuture<?> nextPage() {
        page = null;
        while (true) {
            CompletableFuture<?> wait = pages.awaitHeader();
            PageHeader header = pages.header();
            if (header == null) {
                return wait;
            }
            boolean isDictionary = header.getType() == PageType.DICTIONARY_PAGE;
            if (!isDictionary && (pages.entries() == 0 || !wants(pages))) {
                pages.skip();
                continue;
            }
            wait = pages.awaitBody();
            if (wait != null) {
                return wait;
            }
            if (isDictionary) {
                BadPageException.check(dictionary == null, "a column chunk has two dictionaries");
                dictionary = new Dictionary(leaf, header, pages.loadDictionary(), scratch);
            } else {
                loadData();
                return header.getUncompressed_page_size() > LONG_STEP_BYTES ? SourceMemory.PAUSE : null;
            }
        }
    }

    /** Decodes the page's next values: the picked ones or, without picks, all. */
    final void readValues(int count, @Nullable Picks picks) {
        if (count == 0) {
            return;
        }
        startValues();
        if (codes != null) {
            decoded.addCodes(Objects.requireNonNull(dictionary), codes, count, picks);
        } else if (picks == null) {
            Objects.requireNonNull(decoder).read(decoded.plain(), count);
        } else {
            Objects.requireNonNull(decoder).read(decoded.plain(), picks);
        }
    }

    final void skipValues(int count) {
        if (count == 0) {
            return;
        }
        startValues();
        if (codes != null) {
            codes.skip(count);
        } else {
            Objects.requireNonNull(decoder).skip(count);
        }
    }

    @Override
    public final void close() {
        if (dictionary != null) {
            dictionary.close();
        }
        pages.close();
        pageScratch.close();
        scratch.close();
    }

    private void loadData() {
        codes = null;
        decoder = null;
        pageScratch.close();
        page = pages.loadData(pageScratch);
        enter(page);
    }

    /** Put off until a value is wanted, since a page of nulls may lack even the header of its encoding. */
    private void startValues() {
        if (codes != null || decoder != null) {
            return;
        }
        Page current = Objects.requireNonNull(page);
        if (current.isCoded()) {
            BadPageException.check(dictionary != null, "a page needs a dictionary that its column chunk lacks");
            int width = Page.take(current.values(), 1).get();
            codes = new Hybrid(current.values(), width);
        } else {
            decoder = ValueDecoder.of(leaf, current.encoding(), current.values(), current.size(), pageScratch);
        }
    }
}
