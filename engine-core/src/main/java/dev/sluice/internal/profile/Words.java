package dev.sluice.internal.profile;

import java.math.BigDecimal;
import java.math.MathContext;
import java.time.Duration;
import java.util.Locale;

/** Figures as the page spells them, in any locale. */
final class Words {
    private static final MathContext THREE_DIGITS = new MathContext(3);

    private Words() {}

    /** For example {@code 40 µs}, {@code 12.5 ms} or {@code 3 s}. */
    static String time(Duration time) {
        long nanos = time.toNanos();
        if (nanos == 0) {
            return "0 s";
        } else if (nanos < 999_500) {
            return rounded(nanos, 3) + " µs";
        }
        return nanos < 999_500_000 ? rounded(nanos, 6) + " ms" : rounded(nanos, 9) + " s";
    }

    static String number(long number) {
        return String.format(Locale.ROOT, "%,d", number);
    }

    static String count(long count, String noun) {
        return number(count) + " " + noun + (count == 1 ? "" : "s");
    }

    static String percent(double share) {
        return Math.round(100 * share) + "%";
    }

    static String shortened(String text, int maxCharacters) {
        return text.codePointCount(0, text.length()) <= maxCharacters
                ? text
                : text.substring(0, text.offsetByCodePoints(0, maxCharacters)) + "…";
    }

    private static String rounded(long unscaled, int scale) {
        return BigDecimal.valueOf(unscaled, scale)
                .round(THREE_DIGITS)
                .stripTrailingZeros()
                .toPlainString();
    }
}
