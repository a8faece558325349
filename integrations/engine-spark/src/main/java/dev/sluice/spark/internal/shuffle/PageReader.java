package dev.sluice.spark.internal.shuffle;

import dev.sluice.spark.internal.rows.HeapBatch;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.NoSuchElementException;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import scala.collection.AbstractIterator;
import scala.collection.Iterator;
import scala.collection.immutable.Seq;

/** Joins the chunks of a {@link PageWriter}'s pages into full batches. Each holds until the next is asked for. One thread. */
final class PageReader extends AbstractIterator<HeapBatch> {
    private final Iterator<InternalRow> pages;
    private final HeapBatch batch;
    private ByteBuffer page = ByteBuffer.allocate(Integer.BYTES);

    PageReader(Iterator<InternalRow> pages, Seq<Attribute> columns) {
        this.pages = pages;
        this.batch = new HeapBatch(columns);
    }

    @Override
    public boolean hasNext() {
        while (page.getInt(page.position()) == 0) {
            if (!pages.hasNext()) {
                return false;
            }
            page = ByteBuffer.wrap(((UnsafeRow) pages.next()).getBytes()).order(ByteOrder.LITTLE_ENDIAN);
        }
        return true;
    }

    @Override
    public HeapBatch next() {
        if (!hasNext()) {
            throw new NoSuchElementException();
        }
        batch.clear();
        while (!batch.isFull() && hasNext()) {
            batch.readChunk(page);
        }
        return batch;
    }
}
