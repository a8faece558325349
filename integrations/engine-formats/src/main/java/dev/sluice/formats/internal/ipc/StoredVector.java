package dev.sluice.formats.internal.ipc;

import dev.sluice.formats.internal.storage.Range;
import java.util.ArrayList;
import java.util.List;
import org.apache.arrow.vector.ipc.message.ArrowFieldNode;

/**
 * One field in one record batch.
 *
 * @param buffers where its own buffers lie in the file; a validity buffer comes first
 */
record StoredVector(StoredField field, ArrowFieldNode node, List<Range> buffers, List<StoredVector> children) {
    /** Its buffers and then those of each child, which is the order that they lie in. */
    List<Range> allBuffers() {
        List<Range> all = new ArrayList<>(buffers);
        children.forEach(child -> all.addAll(child.allBuffers()));
        return all;
    }
}
