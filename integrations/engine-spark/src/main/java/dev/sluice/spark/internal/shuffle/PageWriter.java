package dev.sluice.spark.internal.shuffle;

import static scala.jdk.javaapi.CollectionConverters.asScala;

import dev.sluice.spark.internal.rows.HeapBatch;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.catalyst.plans.physical.HashPartitioning;
import org.jspecify.annotations.Nullable;
import scala.Product2;
import scala.Tuple2;
import scala.collection.immutable.Seq;

/**
 * Deals one map task's batches out to pages, each for one partition of the shuffle. A page is a run of {@linkplain
 * HeapBatch#writeChunk chunks}, and ends with a count of zero. It travels as the bytes of an {@link UnsafeRow}. One thread.
 */
final class PageWriter {
    /** All pages are sent once they hold this much together, which bounds the heap however many partitions there are. */
    private static final int HELD_BYTES = 2 << 20;

    private final UnsafeProjection partitionOf;
    private final @Nullable ByteArrayOutputStream[] pages;
    private ByteBuffer chunk = ByteBuffer.allocate(0);
    private long heldBytes;

    PageWriter(HashPartitioning partitioning, Seq<Attribute> columns) {
        // Spark's own expression, since the other side of a join may have been partitioned by Spark.
        this.partitionOf = UnsafeProjection.create(
                asScala(List.of(partitioning.partitionIdExpression())).toSeq(), columns);
        this.pages = new ByteArrayOutputStream[partitioning.numPartitions()];
    }

    /** Returns the pages that are now ready, with their partitions. */
    List<Product2<Object, InternalRow>> add(HeapBatch batch) {
        int[] partitions = new int[batch.numRows()];
        int[] ends = new int[pages.length + 1];
        for (int row = 0; row < partitions.length; row++) {
            partitions[row] = partitionOf.apply(batch.getRow(row)).getInt(0);
            ends[partitions[row] + 1]++;
        }
        for (int partition = 1; partition < ends.length; partition++) {
            ends[partition] += ends[partition - 1];
        }
        int[] rows = new int[partitions.length];
        for (int row = 0; row < partitions.length; row++) {
            rows[ends[partitions[row]]++] = row;
        }

        if (chunk.capacity() < batch.maxChunkBytes()) {
            chunk = ByteBuffer.allocate(batch.maxChunkBytes()).order(ByteOrder.LITTLE_ENDIAN);
        }
        for (int partition = 0, from = 0; partition < pages.length; from = ends[partition++]) {
            if (from < ends[partition]) {
                batch.writeChunk(chunk.clear(), rows, from, ends[partition]);
                page(partition).write(chunk.array(), 0, chunk.position());
                heldBytes += chunk.position();
            }
        }
        return heldBytes < HELD_BYTES ? List.of() : flush();
    }

    List<Product2<Object, InternalRow>> flush() {
        List<Product2<Object, InternalRow>> ready = new ArrayList<>();
        for (int partition = 0; partition < pages.length; partition++) {
            ByteArrayOutputStream page = pages[partition];
            if (page != null) {
                // A row is a whole number of words.
                page.writeBytes(new byte[Long.BYTES + (-page.size() & (Long.BYTES - 1))]);
                UnsafeRow record = new UnsafeRow(0);
                record.pointTo(page.toByteArray(), page.size());
                ready.add(new Tuple2<>(partition, record));
                pages[partition] = null;
            }
        }
        heldBytes = 0;
        return ready;
    }

    private ByteArrayOutputStream page(int partition) {
        ByteArrayOutputStream page = pages[partition];
        if (page == null) {
            page = new ByteArrayOutputStream(HELD_BYTES / pages.length);
            pages[partition] = page;
        }
        return page;
    }
}
