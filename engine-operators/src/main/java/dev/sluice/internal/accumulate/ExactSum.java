package dev.sluice.internal.accumulate;

import dev.sluice.internal.group.GroupMemory;
import dev.sluice.internal.group.Words;
import dev.sluice.internal.memory.Memory;
import dev.sluice.internal.memory.Pool;
import dev.sluice.internal.vector.Decoded;
import dev.sluice.internal.vector.FixedBuilder;
import dev.sluice.internal.vector.FixedVector;
import dev.sluice.internal.vector.FlatVector;
import dev.sluice.internal.vector.Int128;
import dev.sluice.internal.vector.Vector;
import dev.sluice.type.Type;
import java.math.BigInteger;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Sums integers and unscaled decimals without ever wrapping.
 *
 * <p>A group's sum is a signed word plus 2<sup>64</sup> times a 128-bit carry, and the carries take no memory until one
 * is needed. The state is a 38-digit decimal. Sums of wide decimals can pass that on their way to a result that fits,
 * so their state has a second column: the excess, in units of 2<sup>126</sup>, which is 0 for any sum that fits.
 */
final class ExactSum implements Accumulator, Total.Taker {
    static final int EXCESS_SHIFT = 126;

    /** A sum whose carry is smaller than this has at most 38 digits. */
    private static final long SMALL_CARRY = 1L << 62;

    private final Pool pool;
    private final Type type;
    private final boolean hasExcess;
    private final GroupMemory.Slots sums;
    private final GroupMemory.Slots carries;
    private final Presence presence;
    private final Decoded decoded = new Decoded();

    ExactSum(GroupMemory memory, Type type, boolean hasExcess) {
        this.pool = memory.pool();
        this.type = type;
        this.hasExcess = hasExcess;
        this.sums = memory.slots(Long.BYTES);
        this.carries = memory.optionalSlots(Int128.BYTES);
        this.presence = new Presence(memory);
    }

    @Override
    public void add(Groups groups, List<Vector> arguments) {
        long[] values = decoded.set(arguments.get(0)).longs();
        boolean[] nulls = decoded.nulls();
        presence.add(groups, nulls);
        Words.replaceNulls(values, nulls, groups.rows(), 0);
        if (((FixedVector) decoded.base()).isWide()) {
            addHighWords(groups, values, nulls);
        }
        long address = sums.address(groups.total());
        boolean added = groups.isSingle()
                ? tryAddAll(address, values, groups.rows())
                : groups.areFew() && tryAddInLanes(address, values, groups);
        if (!added) {
            addEach(address, values, groups);
        }
    }

    @Override
    public void merge(Groups groups, List<Vector> states) {
        add(groups, states);
        if (hasExcess) {
            long[] excess = decoded.set(states.get(1)).longs();
            Words.replaceNulls(excess, decoded.nulls(), groups.rows(), 0);
            int shift = EXCESS_SHIFT - Long.SIZE;
            for (int i = 0; i < groups.rows(); i++) {
                if (excess[i] != 0) {
                    carry(groups.ids()[i], excess[i] >> (Long.SIZE - shift), excess[i] << shift);
                }
            }
        }
    }

    @Override
    public void addTotals(Groups groups, Total.Results totals) {
        presence.add(groups, totals);
        long address = sums.address(groups.total());
        for (int group = 0; group < groups.total(); group++) {
            addWord(address, group, totals.value(group));
        }
    }

    @Override
    public FlatVector state(int column, int from, int count) {
        long first = sums.address(from + count) + (long) Long.BYTES * from;
        if (column == 1) {
            long[] excess = new long[count];
            for (int i = 0; carries.isUsed() && i < count; i++) {
                excess[i] = hasSmallCarry(from + i) ? 0 : excess(total(from + i));
            }
            return FixedVector.ofLongs(pool, Type.BIGINT, excess, null, count);
        }
        boolean[] absent = presence.absent(from, count);
        if (carries.isUsed()) {
            return wideSums(first, from, count, absent);
        }
        FixedVector vector = FixedVector.allocate(pool, type, Long.BYTES, absent, count);
        Memory.copy(first, vector.address(), (long) Long.BYTES * count);
        return vector;
    }

    /** So many values from minus this bound to just under it cannot overflow a word. */
    private static long safeMagnitude(int rows) {
        return 1L << (Integer.numberOfLeadingZeros(rows) + 30);
    }

    private boolean tryAddAll(long address, long[] values, int rows) {
        long bound = safeMagnitude(rows);
        long bits = 0;
        long sum = 0;
        for (int i = 0; i < rows; i++) {
            sum += values[i];
            bits |= values[i] + bound;
        }
        boolean safe = (bits & (-2 * bound)) == 0;
        if (safe) {
            addWord(address, 0, sum);
        }
        return safe;
    }

    private boolean tryAddInLanes(long address, long[] values, Groups groups) {
        int rows = groups.rows();
        int[] lanes = groups.lanes();
        long[] totals = groups.emptyLanes();
        long bound = safeMagnitude(rows);
        long bits = 0;
        for (int i = 0; i < rows; i++) {
            long value = values[i];
            totals[lanes[i]] += value;
            bits |= value + bound;
        }
        boolean safe = (bits & (-2 * bound)) == 0;
        for (int group = 0; safe && group < groups.total(); group++) {
            addWord(address, group, Groups.sumOfLanes(totals, group));
        }
        return safe;
    }

    private void addEach(long address, long[] values, Groups groups) {
        int[] ids = groups.ids();
        for (int i = 0, rows = groups.rows(); i < rows; i++) {
            addWord(address, ids[i], values[i]);
        }
    }

    private void addWord(long address, int group, long value) {
        long before = Memory.longAt(address, group);
        long after = before + value;
        Memory.setLongAt(address, group, after);
        if (((before ^ after) & (value ^ after)) < 0) {
            carry(group, value >> 63, (value >> 63) | 1);
        }
    }

    /** Adds what 128-bit values have beyond their low words taken as signed. */
    private void addHighWords(Groups groups, long[] lows, boolean @Nullable [] nulls) {
        long[] highs = decoded.highs();
        Words.replaceNulls(highs, nulls, groups.rows(), 0);
        for (int i = 0; i < groups.rows(); i++) {
            long beyond = highs[i] - (lows[i] >> 63);
            if (beyond != 0) {
                carry(groups.ids()[i], beyond >> 63, beyond);
            }
        }
    }

    private void carry(int group, long high, long low) {
        long slot = carrySlot(group);
        long before = Memory.longAt(slot, 0);
        Memory.setLongAt(slot, 0, before + low);
        Memory.setLongAt(slot, 1, Memory.longAt(slot, 1) + high + Int128.carry(before, low));
    }

    private long carrySlot(int group) {
        return carries.address(group + 1) + (long) Int128.BYTES * group;
    }

    private boolean hasSmallCarry(int group) {
        long slot = carrySlot(group);
        long low = Memory.longAt(slot, 0);
        return Int128.fitsLong(Memory.longAt(slot, 1), low) && -SMALL_CARRY < low && low < SMALL_CARRY;
    }

    private BigInteger total(int group) {
        long slot = carrySlot(group);
        return Int128.toBigInteger(Memory.longAt(slot, 1), Memory.longAt(slot, 0))
                .shiftLeft(Long.SIZE)
                .add(BigInteger.valueOf(Memory.longAt(sums.address(group + 1), group)));
    }

    private long excess(BigInteger total) {
        if (ExactResults.fitsDecimal(total)) {
            return 0;
        }
        BigInteger excess = total.shiftRight(EXCESS_SHIFT);
        if (!hasExcess || excess.bitLength() >= Long.SIZE) {
            throw ExactResults.overflow("sum", type, total);
        }
        return excess.longValue();
    }

    private FlatVector wideSums(long first, int from, int count, boolean @Nullable [] absent) {
        try (FixedBuilder builder = new FixedBuilder(pool, type)) {
            builder.expect(count);
            for (int i = 0; i < count; i++) {
                long word = Memory.longAt(first, i);
                if (absent != null && absent[i]) {
                    builder.appendNull();
                } else if (hasSmallCarry(from + i)) {
                    builder.appendWide(Memory.getLong(carrySlot(from + i)) + (word >> 63), word);
                } else {
                    BigInteger total = total(from + i);
                    BigInteger rest =
                            total.subtract(BigInteger.valueOf(excess(total)).shiftLeft(EXCESS_SHIFT));
                    builder.appendWide(Int128.high(rest), rest.longValue());
                }
            }
            return builder.build();
        }
    }
}
