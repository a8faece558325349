package dev.sluice.formats.internal.parquet.write;

import static dev.sluice.error.ErrorCode.INVALID_CAST;
import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.util.Objects.requireNonNull;

import dev.sluice.batch.Column;
import dev.sluice.error.SluiceException;
import dev.sluice.type.Interval;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.column.values.ValuesWriter;
import org.apache.parquet.io.api.Binary;

/** Gives some rows of a column, none of them null, to a page's values and its statistics. */
final class Values {
    private static final long MAX_MILLIS = 0xFFFF_FFFFL;

    private Values() {}

    /** Returns how many are NaN, which the statistics are not told of. */
    static int write(Leaf leaf, Column column, int[] rows, ValuesWriter out, Statistics<?> statistics) {
        switch (leaf.physical()) {
            case FLOAT, DOUBLE -> {
                return writeFloatingPoint(leaf, column, rows, out, statistics);
            }
            case BINARY -> writeBytes(column, rows, out, statistics);
            case FIXED_LEN_BYTE_ARRAY -> writeFixed(leaf, column, rows, out, statistics);
            default -> writeIntegers(leaf, column, rows, out, statistics);
        }
        return 0;
    }

    private static void writeIntegers(
            Leaf leaf, Column column, int[] rows, ValuesWriter out, Statistics<?> statistics) {
        long[] values = new long[column.size()];
        column.readLongs(values);
        switch (leaf.physical()) {
            case BOOLEAN -> {
                for (int row : rows) {
                    out.writeBoolean(values[row] != 0);
                    statistics.updateStats(values[row] != 0);
                }
            }
            case INT32 -> {
                for (int row : rows) {
                    out.writeInteger((int) values[row]);
                    statistics.updateStats((int) values[row]);
                }
            }
            default -> {
                for (int row : rows) {
                    out.writeLong(values[row]);
                    statistics.updateStats(values[row]);
                }
            }
        }
    }

    private static int writeFloatingPoint(
            Leaf leaf, Column column, int[] rows, ValuesWriter out, Statistics<?> statistics) {
        double[] values = new double[column.size()];
        column.readDoubles(values);
        boolean single = leaf.stored() == org.apache.parquet.format.Type.FLOAT;
        double min = Double.POSITIVE_INFINITY;
        double max = Double.NEGATIVE_INFINITY;
        int nans = 0;
        for (int row : rows) {
            double value = values[row];
            if (single) {
                out.writeFloat((float) value);
            } else {
                out.writeDouble(value);
            }
            min = value < min ? value : min;
            max = value > max ? value : max;
            nans += Double.isNaN(value) ? 1 : 0;
        }
        if (nans < rows.length) {
            // The format wants bounds that take in both zeros.
            for (double bound : new double[] {min == 0 ? -0.0 : min, max == 0 ? 0.0 : max}) {
                if (single) {
                    statistics.updateStats((float) bound);
                } else {
                    statistics.updateStats(bound);
                }
            }
        }
        return nans;
    }

    private static void writeBytes(Column column, int[] rows, ValuesWriter out, Statistics<?> statistics) {
        int[] lengths = new int[column.size()];
        byte[] bytes = new byte[Math.toIntExact(column.readLengths(lengths))];
        column.readBytes(bytes);
        int offset = 0;
        for (int row : rows) {
            // Called reused, so that whoever keeps a value copies it, and does not pin the rest.
            Binary value = Binary.fromReusedByteArray(bytes, offset, lengths[row]);
            out.writeBytes(value);
            statistics.updateStats(value);
            offset += lengths[row];
        }
    }

    private static void writeFixed(Leaf leaf, Column column, int[] rows, ValuesWriter out, Statistics<?> statistics) {
        for (int row : rows) {
            Object cell = requireNonNull(column.get(row));
            Binary value = Binary.fromConstantByteArray(
                    cell instanceof Interval interval ? bytesOf(interval, leaf) : bytesOf((BigDecimal) cell));
            out.writeBytes(value);
            if (leaf.isOrdered()) {
                statistics.updateStats(value);
            }
        }
    }

    private static byte[] bytesOf(BigDecimal decimal) {
        byte[] digits = decimal.unscaledValue().toByteArray();
        byte[] bytes = new byte[Leaf.WIDE_DECIMAL_BYTES];
        Arrays.fill(bytes, (byte) (decimal.signum() < 0 ? -1 : 0));
        System.arraycopy(digits, 0, bytes, bytes.length - digits.length, digits.length);
        return bytes;
    }

    private static byte[] bytesOf(Interval interval, Leaf leaf) {
        long millis = interval.micros() / 1000;
        if (interval.months() < 0
                || interval.days() < 0
                || millis < 0
                || millis > MAX_MILLIS
                || interval.micros() % 1000 != 0) {
            throw SluiceException.withData(
                    INVALID_CAST,
                    "a Parquet interval has no negative part, and a time of whole milliseconds under 2^32."
                            + " Cast column \"" + String.join(".", leaf.path()) + "\" to VARCHAR, or write Arrow",
                    interval.toString());
        }
        return ByteBuffer.allocate(Leaf.INTERVAL_BYTES)
                .order(LITTLE_ENDIAN)
                .putInt(interval.months())
                .putInt(interval.days())
                .putInt((int) millis)
                .array();
    }
}
