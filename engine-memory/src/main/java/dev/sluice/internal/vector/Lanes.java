package dev.sluice.internal.vector;

import dev.sluice.internal.memory.Memory;

/**
 * Moves integers between off-heap runs of each width and heap arrays of {@code long}. These loops are the only ones
 * written once per width: a kernel that works on the arrays is written once.
 */
public final class Lanes {
    private Lanes() {}

    static void readDense(long address, int width, int count, long[] out) {
        switch (width) {
            case 1 -> {
                for (int i = 0; i < count; i++) {
                    out[i] = Memory.byteAt(address, i);
                }
            }
            case 2 -> {
                for (int i = 0; i < count; i++) {
                    out[i] = Memory.shortAt(address, i);
                }
            }
            case 4 -> {
                for (int i = 0; i < count; i++) {
                    out[i] = Memory.intAt(address, i);
                }
            }
            case 8 -> {
                for (int i = 0; i < count; i++) {
                    out[i] = Memory.longAt(address, i);
                }
            }
            default -> read(address, width, Rows.all(count), count, out);
        }
    }

    /** Of 16-byte values, this reads the word at {@code address} and so either half. */
    static void read(long address, int width, int[] positions, int count, long[] out) {
        switch (width) {
            case 1 -> {
                for (int i = 0; i < count; i++) {
                    out[i] = Memory.byteAt(address, positions[i]);
                }
            }
            case 2 -> {
                for (int i = 0; i < count; i++) {
                    out[i] = Memory.shortAt(address, positions[i]);
                }
            }
            case 4 -> {
                for (int i = 0; i < count; i++) {
                    out[i] = Memory.intAt(address, positions[i]);
                }
            }
            case 8 -> {
                for (int i = 0; i < count; i++) {
                    out[i] = Memory.longAt(address, positions[i]);
                }
            }
            default -> {
                for (int i = 0; i < count; i++) {
                    out[i] = Memory.getLong(address + 16L * positions[i]);
                }
            }
        }
    }

    static void gatherLongs(long address, int[] positions, int count, long target) {
        for (int i = 0; i < count; i++) {
            Memory.setLongAt(target, i, Memory.longAt(address, positions[i]));
        }
    }

    /** Sign-extends to 16 bytes, and truncates to fewer than 8. */
    static void write(long[] values, int count, long address, int width) {
        switch (width) {
            case 1 -> {
                for (int i = 0; i < count; i++) {
                    Memory.setByteAt(address, i, (byte) values[i]);
                }
            }
            case 2 -> {
                for (int i = 0; i < count; i++) {
                    Memory.setShortAt(address, i, (short) values[i]);
                }
            }
            case 4 -> {
                for (int i = 0; i < count; i++) {
                    Memory.setIntAt(address, i, (int) values[i]);
                }
            }
            case 8 -> {
                for (int i = 0; i < count; i++) {
                    Memory.setLongAt(address, i, values[i]);
                }
            }
            default -> {
                for (int i = 0; i < count; i++) {
                    Memory.putLong(address + 16L * i, values[i]);
                    Memory.putLong(address + 16L * i + Long.BYTES, values[i] >> 63);
                }
            }
        }
    }

    /** Writes codes of 1, 2 or 4 bytes, each read once; returns whether all are positions among {@code size} entries. */
    static boolean writeCodes(int[] codes, int count, int size, long address, int width) {
        int signs = 0;
        for (int i = 0; i < count; i++) {
            int code = codes[i];
            signs |= code | (size - 1 - code);
            // The compiler makes a loop for each width.
            if (width == Byte.BYTES) {
                Memory.setByteAt(address, i, (byte) code);
            } else if (width == Short.BYTES) {
                Memory.setShortAt(address, i, (short) code);
            } else {
                Memory.setIntAt(address, i, code);
            }
        }
        return signs >= 0;
    }

    public static long get(long address, int width, int position) {
        return switch (width) {
            case 1 -> Memory.byteAt(address, position);
            case 2 -> Memory.shortAt(address, position);
            case 4 -> Memory.intAt(address, position);
            default -> Memory.getLong(address + (long) width * position);
        };
    }

    public static void set(long address, int width, int position, long value) {
        switch (width) {
            case 1 -> Memory.setByteAt(address, position, (byte) value);
            case 2 -> Memory.setShortAt(address, position, (short) value);
            case 4 -> Memory.setIntAt(address, position, (int) value);
            case 8 -> Memory.setLongAt(address, position, value);
            default -> {
                Memory.putLong(address + 16L * position, value);
                Memory.putLong(address + 16L * position + Long.BYTES, value >> 63);
            }
        }
    }
}
