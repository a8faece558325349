package dev.sluice.formats.internal.parquet.metadata;

import dev.sluice.formats.internal.parquet.layout.Chunk.Extent;
import dev.sluice.formats.internal.parquet.layout.RowGroupPlan.Rows;
import dev.sluice.formats.internal.storage.Range;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.parquet.format.OffsetIndex;
import org.apache.parquet.format.PageLocation;

/**
 * Where the data pages of one chunk are, from its offset index. They rise, in the file and in rows, and lie within the
 * chunk. Immutable.
 */
final class Pages {
    private final Range chunk;
    private final long rows;
    private final List<PageLocation> locations;

    Pages(OffsetIndex index, Range chunk, long rows) throws IOException {
        this.chunk = chunk;
        this.rows = rows;
        this.locations = index.page_locations;
        if (locations.isEmpty() || locations.get(0).first_row_index != 0) {
            throw new IOException("it does not start at the first row");
        }
        long end = chunk.offset();
        for (int page = 0; page < count(); page++) {
            PageLocation location = locations.get(page);
            if (location.offset < end
                    || location.compressed_page_size <= 0
                    || location.compressed_page_size > chunk.end() - location.offset
                    || rows(page).to() < rows(page).from()) {
                throw new IOException("page " + page + " is out of place");
            }
            end = location.offset + location.compressed_page_size;
        }
    }

    int count() {
        return locations.size();
    }

    Rows rows(int page) {
        return new Rows(
                locations.get(page).first_row_index,
                page + 1 < count() ? locations.get(page + 1).first_row_index : rows);
    }

    /** The dictionary, which is whatever comes before the first data page, and the pages that have some of these rows. */
    List<Extent> extents(List<Rows> wanted) {
        List<Extent> extents = new ArrayList<>();
        int next = 0;
        for (int page = 0; page < count(); page++) {
            Rows held = rows(page);
            while (next < wanted.size() && wanted.get(next).to() <= held.from()) {
                next++;
            }
            if (next < wanted.size() && wanted.get(next).from() < held.to()) {
                long dictionaryBytes = locations.get(0).offset - chunk.offset();
                if (extents.isEmpty() && dictionaryBytes > 0) {
                    extents.add(new Extent(new Range(chunk.offset(), dictionaryBytes), held.from()));
                }
                append(extents, locations.get(page));
            }
        }
        return extents;
    }

    private static void append(List<Extent> extents, PageLocation page) {
        int last = extents.size() - 1;
        if (last >= 0 && extents.get(last).bytes().end() == page.offset) {
            Range before = extents.get(last).bytes();
            extents.set(
                    last,
                    new Extent(
                            new Range(before.offset(), before.length() + page.compressed_page_size),
                            extents.get(last).firstRow()));
        } else {
            extents.add(new Extent(new Range(page.offset, page.compressed_page_size), page.first_row_index));
        }
    }
}
