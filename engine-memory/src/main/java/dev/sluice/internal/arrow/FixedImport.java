package dev.sluice.internal.arrow;

import dev.sluice.internal.memory.Buffer;
import dev.sluice.internal.memory.Memory;
import dev.sluice.internal.vector.Bits;
import dev.sluice.internal.vector.FixedVector;
import dev.sluice.internal.vector.FlatVector;
import dev.sluice.internal.vector.Int128;
import dev.sluice.internal.vector.Lanes;
import dev.sluice.internal.vector.Layout;
import dev.sluice.internal.vector.ValueRange;
import dev.sluice.type.Type;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.util.Float16;
import org.apache.arrow.vector.types.DateUnit;
import org.apache.arrow.vector.types.FloatingPointPrecision;
import org.apache.arrow.vector.types.IntervalUnit;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.jspecify.annotations.Nullable;

/** Imports fixed-width values: shared where Arrow holds them as the engine does, and otherwise converted. */
final class FixedImport {
    private static final long MILLIS_PER_DAY = 86_400_000;
    private static final long NANOS_PER_MICRO = 1_000;

    /** Works out one word of a value from the address of its Arrow slot. */
    @FunctionalInterface
    private interface Word {
        long from(long slot);
    }

    private FixedImport() {}

    static FlatVector read(Run run, ArrowType spelling) {
        return switch (spelling.getTypeID()) {
            case Bool -> booleans(run);
            case Int -> integers(run, (ArrowType.Int) spelling);
            case FloatingPoint ->
                ((ArrowType.FloatingPoint) spelling).getPrecision() == FloatingPointPrecision.HALF
                        ? convert(run, Short.BYTES, FixedImport::halfToFloatBits)
                        : share(run, Layout.widthOf(run.type()));
            case Decimal -> decimals(run, ((ArrowType.Decimal) spelling).getBitWidth() / Byte.SIZE);
            case Date ->
                ((ArrowType.Date) spelling).getUnit() == DateUnit.DAY
                        ? share(run, Integer.BYTES)
                        : convert(run, Long.BYTES, FixedImport::millisToDays);
            case Time -> times(run, ((ArrowType.Time) spelling).getUnit());
            case Timestamp -> instants(run, ((ArrowType.Timestamp) spelling).getUnit(), Long.BYTES);
            case Duration -> {
                TimeUnit unit = ((ArrowType.Duration) spelling).getUnit();
                yield convert(run, Long.BYTES, slot -> 0, slot -> micros(Memory.getLong(slot), unit));
            }
            default -> intervals(run, ((ArrowType.Interval) spelling).getUnit());
        };
    }

    private static FlatVector booleans(Run run) {
        int bytes = Bits.bytesFor(run.from() + run.count());
        long bits =
                run.buffers().get(run.vector().getDataBuffer(), bytes, "data").address();
        FixedVector vector = allocate(run, Byte.BYTES);
        for (int row = 0; row < run.count(); row++) {
            Memory.setByteAt(vector.address(), row, (byte) (Bits.get(bits, run.from() + row) ? 1 : 0));
        }
        return vector;
    }

    private static FlatVector integers(Run run, ArrowType.Int spelling) {
        int width = spelling.getBitWidth() / Byte.SIZE;
        if (spelling.getIsSigned()) {
            return share(run, width);
        }
        return width == Long.BYTES
                ? convert(run, width, Memory::getLong, slot -> 0)
                : convert(run, width, slot -> Memory.getPartialLong(slot, width));
    }

    private static FlatVector decimals(Run run, int width) {
        long slots = run.slots(run.vector().getDataBuffer(), width, "data");
        ValueRange range = ValueRange.of(run.type());
        boolean narrow = Layout.of(run.type()) == Layout.LONG;
        boolean shared = !narrow && width == Int128.BYTES;
        try (FixedVector vector = shared ? share(run, width) : allocate(run, narrow ? Long.BYTES : Int128.BYTES)) {
            long target = vector.address();
            for (int row = 0, count = run.count(); row < count; row++) {
                long slot = slots + (long) width * row;
                long low = Memory.longAt(slot, 0);
                long high = Memory.longAt(slot, 1);
                boolean fits = range.contains(high, low)
                        && (width == Int128.BYTES
                                || (Memory.longAt(slot, 2) == high >> 63 && Memory.longAt(slot, 3) == high >> 63));
                if (!fits && !run.isNull(row)) {
                    throw run.malformed(row, "has more digits than " + run.type() + " allows");
                }
                if (narrow) {
                    Memory.setLongAt(target, row, low);
                } else if (!shared) {
                    setWide(target, row, high, low);
                }
            }
            return vector.retain();
        }
    }

    private static FlatVector times(Run run, TimeUnit unit) {
        int width = unit == TimeUnit.SECOND || unit == TimeUnit.MILLISECOND ? Integer.BYTES : Long.BYTES;
        ValueRange day = ValueRange.of(Type.TIME);
        try (FixedVector vector = instants(run, unit, width)) {
            for (int row = 0; row < run.count(); row++) {
                if (!day.contains(vector.longAt(row)) && !run.isNull(row)) {
                    throw run.malformed(row, "is not a time of day");
                }
            }
            return vector.retain();
        }
    }

    private static FixedVector instants(Run run, TimeUnit unit, int width) {
        return unit == TimeUnit.MICROSECOND
                ? share(run, width)
                : convert(run, width, slot -> micros(Lanes.get(slot, width, 0), unit));
    }

    private static FlatVector intervals(Run run, IntervalUnit unit) {
        return switch (unit) {
            case YEAR_MONTH -> convert(run, 4, slot -> Integer.toUnsignedLong(Memory.getInt(slot)), slot -> 0);
            case DAY_TIME ->
                convert(
                        run,
                        8,
                        slot -> (long) Memory.getInt(slot) << Integer.SIZE,
                        slot -> micros(Memory.intAt(slot, 1), TimeUnit.MILLISECOND));
            case MONTH_DAY_NANO ->
                convert(run, 16, Memory::getLong, slot -> micros(Memory.longAt(slot, 1), TimeUnit.NANOSECOND));
        };
    }

    private static long micros(long value, TimeUnit unit) {
        return switch (unit) {
            case SECOND -> Math.multiplyExact(value, 1_000_000);
            case MILLISECOND -> Math.multiplyExact(value, 1_000);
            case MICROSECOND -> value;
            case NANOSECOND -> Math.floorDiv(value, NANOS_PER_MICRO);
        };
    }

    private static long millisToDays(long slot) {
        return Math.toIntExact(Math.floorDiv(Memory.getLong(slot), MILLIS_PER_DAY));
    }

    private static long halfToFloatBits(long slot) {
        return Float.floatToRawIntBits(Float16.toFloat(Memory.getShort(slot)));
    }

    private static FixedVector share(Run run, int width) {
        ArrowBuf data = run.vector().getDataBuffer();
        long address = run.slots(data, width, "data");
        Buffer values = run.buffers().get(data, 0, "data");
        return new FixedVector(run.type(), run.count(), run.retainValidity(), values.retain(), address, width);
    }

    private static FixedVector convert(Run run, int slotWidth, Word value) {
        return convert(run, slotWidth, value, null);
    }

    /** The result is 16 bytes wide if its values have a {@code high} word. */
    private static FixedVector convert(Run run, int slotWidth, Word low, @Nullable Word high) {
        long slots = run.slots(run.vector().getDataBuffer(), slotWidth, "data");
        int row = 0;
        try (FixedVector vector = allocate(run, high == null ? Layout.widthOf(run.type()) : Int128.BYTES)) {
            for (; row < run.count(); row++) {
                long slot = slots + (long) slotWidth * row;
                if (run.isNull(row)) {
                    Lanes.set(vector.address(), vector.width(), row, 0);
                } else if (high == null) {
                    Lanes.set(vector.address(), vector.width(), row, low.from(slot));
                } else {
                    setWide(vector.address(), row, high.from(slot), low.from(slot));
                }
            }
            return (FixedVector) vector.retain();
        } catch (ArithmeticException e) {
            throw run.malformed(row, "is outside the range of " + run.type());
        }
    }

    private static void setWide(long address, int row, long high, long low) {
        long slot = address + (long) Int128.BYTES * row;
        Memory.setLongAt(slot, 0, low);
        Memory.setLongAt(slot, 1, high);
    }

    private static FixedVector allocate(Run run, int width) {
        Buffer values = run.pool().allocate((long) width * run.count());
        return new FixedVector(run.type(), run.count(), run.retainValidity(), values, values.address(), width);
    }
}
