package dev.sluice.internal.text;

import java.util.Locale;

/** Words an amount of memory. */
public final class Sizes {
    private static final String[] UNITS = {"B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};

    private Sizes() {}

    /** For example {@code 512 B}, {@code 64 MiB} or {@code 1.5 GiB}. */
    public static String format(long bytes) {
        int unit = (63 - Long.numberOfLeadingZeros(Math.max(bytes, 1))) / 10;
        long size = 1L << (10 * unit);
        return bytes % size == 0
                ? bytes / size + " " + UNITS[unit]
                : String.format(Locale.ROOT, "%.1f %s", (double) bytes / size, UNITS[unit]);
    }
}
