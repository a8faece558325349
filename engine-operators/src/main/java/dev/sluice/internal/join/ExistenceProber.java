package dev.sluice.internal.join;

import static dev.sluice.internal.join.table.JoinTable.NO_ROW;

import dev.sluice.internal.join.match.JoinColumns;
import dev.sluice.internal.join.match.JoinKey;
import dev.sluice.internal.join.match.MatchSearch;
import dev.sluice.internal.join.match.OneSidedOutput;
import dev.sluice.internal.join.match.Verdicts;
import dev.sluice.internal.join.table.JoinTable;
import dev.sluice.internal.join.table.KeyLookup;
import dev.sluice.internal.memory.Pool;
import dev.sluice.internal.vector.Block;
import dev.sluice.internal.vector.Decoded;
import dev.sluice.internal.vector.Rows;
import dev.sluice.internal.vector.Vectors;
import dev.sluice.operator.OperatorContext;
import dev.sluice.type.RowType;
import java.util.Arrays;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Asks of each probe row only whether it has a match, for semi, anti and mark joins.
 *
 * <p>With a null-aware key, a row without a match is searched for again, among the build rows that a null keeps from being
 * compared with it. Each search is a lookup by the other keys, so nulls never make it a nested loop.
 */
final class ExistenceProber implements Prober {
    private enum Search {
        /** Every row, among those with equal keys. */
        EQUAL_KEYS,
        /** The rows that have a value and no match, among those with a null. */
        BUILD_NULLS,
        /** The rows with a null, among all. */
        PROBE_NULLS
    }

    private final Pool pool;
    private final JoinColumns columns;
    private final JoinTable table;
    private final KeyLookup lookup;
    private final MatchSearch search;
    private final OneSidedOutput output;
    private final @Nullable NullAware nullAware;
    private @Nullable Search current;
    private IntUnaryOperator links;
    private byte @Nullable [] verdicts;

    ExistenceProber(OperatorContext context, JoinColumns columns, BuildSide buildSide) {
        this.pool = Pool.of(context.memory());
        this.columns = columns;
        this.table = buildSide.table();
        this.lookup = table.newLookup(columns.probeKeyChannels);
        this.search = new MatchSearch(context, columns);
        this.output = new OneSidedOutput(pool, columns);
        JoinTable byOtherKeys = buildSide.tableOfOtherKeys();
        this.nullAware = byOtherKeys == null ? null : new NullAware(byOtherKeys);
        this.links = table.links();
    }

    @Override
    public @Nullable Block step(Block probe) {
        if (current == null) {
            int[] firstIds = lookup.find(probe);
            if (nullAware != null) {
                nullAware.startBlock(probe, firstIds);
            }
            start(Search.EQUAL_KEYS, table, firstIds, probe);
        }
        if (!search.step(probe, table.rows(), links) || (nullAware != null && nullAware.searchesOn(probe))) {
            return null;
        }
        current = null;
        boolean[] found = nullAware == null ? search.found() : nullAware.found;
        boolean[] unknown = nullAware == null ? null : nullAware.unknown;
        if (verdicts == null) {
            return output.ofProbeRows(probe, found, unknown);
        }
        Verdicts.raise(verdicts, found, unknown);
        return null;
    }

    @Override
    public int cutShort(Block probe) {
        int joined = isDone() ? probe.rowCount() : 0;
        current = null;
        return joined;
    }

    @Override
    public void recordIn(byte[] blockVerdicts) {
        verdicts = blockVerdicts;
    }

    @Override
    public boolean isDone() {
        return current == null;
    }

    @Override
    public void close() {
        search.close();
    }

    private void start(Search next, JoinTable among, int[] firstIds, Block probe) {
        current = next;
        links = among.links();
        search.start(firstIds, probe.rowCount());
    }

    /** The further searches for a null-aware key, and the answers so far. */
    private final class NullAware {
        private final int key = columns.keys.size() - 1;
        private final JoinTable byOtherKeys;
        private final KeyLookup otherKeys;
        private final RowType keyType = RowType.of(
                IntStream.rangeClosed(0, key).mapToObj(Integer::toString).toList(),
                columns.keys.stream().map(JoinKey::probeType).toList());
        private final KeyLookup keysAlone = table.newLookup(Rows.range(0, key + 1));
        private final Decoded values = new Decoded();
        private boolean @Nullable [] probeNulls;
        private boolean[] found = {};
        private boolean[] unknown = {};

        NullAware(JoinTable byOtherKeys) {
            this.byOtherKeys = byOtherKeys;
            this.otherKeys = byOtherKeys.newLookup(Arrays.copyOf(columns.probeKeyChannels, key));
        }

        /** The table lets a null find the nulls, but that is no match. */
        void startBlock(Block probe, int[] firstIds) {
            probeNulls = values.set(probe.column(columns.probeKeyChannels[key])).nulls();
            for (int row = 0; probeNulls != null && row < probe.rowCount(); row++) {
                firstIds[row] = probeNulls[row] ? NO_ROW : firstIds[row];
            }
        }

        /** Notes the outcome of the search that has ended, and starts the next; returns false if there is none. */
        boolean searchesOn(Block probe) {
            int count = probe.rowCount();
            if (current == Search.EQUAL_KEYS) {
                found = Arrays.copyOf(search.found(), count);
                unknown = new boolean[count];
            } else {
                for (int row = 0; row < count; row++) {
                    unknown[row] |= search.found()[row];
                }
            }
            boolean[] nulls = probeNulls;
            if (current == Search.EQUAL_KEYS && table.matchesNulls(key)) {
                int[] ids = findBuildNulls(probe);
                for (int row = 0; row < count; row++) {
                    ids[row] = found[row] || (nulls != null && nulls[row]) ? NO_ROW : ids[row];
                }
                start(Search.BUILD_NULLS, table, ids, probe);
                return true;
            }
            if (current != Search.PROBE_NULLS && nulls != null) {
                int[] ids = otherKeys.find(probe);
                for (int row = 0; row < count; row++) {
                    ids[row] = nulls[row] ? ids[row] : NO_ROW;
                }
                start(Search.PROBE_NULLS, byOtherKeys, ids, probe);
                return true;
            }
            return false;
        }

        private int[] findBuildNulls(Block probe) {
            int count = probe.rowCount();
            try (Block keys = Block.make(
                    keyType,
                    count,
                    index -> index == key
                            ? Vectors.constant(pool, keyType.type(key), null, count)
                            : probe.column(columns.probeKeyChannels[index]).retain())) {
                return keysAlone.find(keys);
            }
        }
    }
}
