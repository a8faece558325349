package dev.sluice.internal.memory;

import dev.sluice.internal.text.Sizes;
import java.util.Comparator;

/** Words the state of a pool tree, for memory errors and leak reports. */
final class PoolReport {
    private static final int MAX_LISTED_CHILDREN = 5;

    /** A pool's charge read once, since it may change while holders are sorted. */
    private record Holder(Pool pool, long bytes) {}

    private PoolReport() {}

    static String overLimit(String asker, long bytes, Pool full) {
        String wanted = bytes == 0 ? "room to work in" : Sizes.format(bytes) + " more";
        return asker + " needs " + wanted + ", but " + full.name() + " has used "
                + Sizes.format(full.usedBytes()) + " of its " + Sizes.format(full.limitBytes())
                + ". Raise the limit. The largest holders:\n" + holders(full);
    }

    static String holders(Pool pool) {
        StringBuilder text = new StringBuilder();
        append(text, new Holder(pool, pool.usedBytes()), 1);
        return text.toString().stripTrailing();
    }

    private static void append(StringBuilder text, Holder holder, int depth) {
        text.append("  ".repeat(depth) + holder.pool.name() + ": " + Sizes.format(holder.bytes) + "\n");
        holder.pool.children().stream()
                .map(child -> new Holder(child, child.usedBytes()))
                .filter(child -> child.bytes > 0)
                .sorted(Comparator.comparingLong(Holder::bytes).reversed())
                .limit(MAX_LISTED_CHILDREN)
                .forEach(child -> append(text, child, depth + 1));
    }
}
