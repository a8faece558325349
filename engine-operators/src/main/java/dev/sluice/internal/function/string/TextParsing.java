package dev.sluice.internal.function.string;

import static dev.sluice.error.ErrorCode.INVALID_CAST;
import static dev.sluice.error.ErrorCode.NUMERIC_OVERFLOW;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.internal.evaluate.Constants;
import dev.sluice.internal.evaluate.Invocation;
import dev.sluice.internal.evaluate.Register;
import dev.sluice.internal.function.kernel.Coercions;
import dev.sluice.internal.function.kernel.Decimals;
import dev.sluice.internal.memory.Bytes;
import dev.sluice.internal.memory.Memory;
import dev.sluice.internal.vector.Layout;
import dev.sluice.type.Type;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The casts from VARCHAR to numbers and booleans. They read what PostgreSQL reads, with white space around it. */
public final class TextParsing {
    /** Reading a longer number would take quadratic time. */
    private static final int MAX_LENGTH = 2_000;

    private static final long NOT_PLAIN = Long.MIN_VALUE;
    private static final Pattern WHOLE = Pattern.compile("[+-]?\\d++");
    private static final Pattern NUMBER = Pattern.compile("[+-]?(\\d++\\.?\\d*+|\\.\\d++)(e[+-]?0*\\d{1,4})?");
    private static final Pattern ZERO = Pattern.compile("[+-]?[0.]++(e.*)?");
    private static final Pattern PADDED = Pattern.compile("\\s*+(\\S++)\\s*+");

    private TextParsing() {}

    public static void toExact(Invocation call) {
        Register texts = call.argument(0);
        Register result = call.result();
        Type type = result.type();
        int digits = Math.min(
                Layout.SHORT_DECIMAL_DIGITS, type.isInteger() ? Coercions.wholeDigits(type) - 1 : type.precision());
        for (int row = 0; row < call.count(); row++) {
            long value = result.isNull(row) ? 0 : plain(texts.longs()[row], texts.ints()[row], digits, type.scale());
            result.longs()[row] = value;
            if (value == NOT_PLAIN) {
                parseExact(call, row);
            } else if (result.isWide()) {
                result.widen()[row] = value >> 63;
            }
        }
    }

    public static void toFloatingPoint(Invocation call) {
        boolean single = call.result().type().kind() == Type.Kind.REAL;
        double[] out = call.result().doubles();
        for (int row = 0; row < call.count(); row++) {
            if (call.result().isNull(row)) {
                continue;
            }
            String text = word(call, row);
            switch (text) {
                case "nan" -> out[row] = Double.NaN;
                case "inf", "+inf", "infinity", "+infinity" -> out[row] = Double.POSITIVE_INFINITY;
                case "-inf", "-infinity" -> out[row] = Double.NEGATIVE_INFINITY;
                default -> {
                    if (!NUMBER.matcher(text).matches()) {
                        refuseSyntax(call, row);
                        continue;
                    }
                    out[row] = single ? Float.parseFloat(text) : Double.parseDouble(text);
                    if (Double.isInfinite(out[row])
                            || (out[row] == 0 && !ZERO.matcher(text).matches())) {
                        refuseSize(call, row);
                    }
                }
            }
        }
    }

    public static void toBoolean(Invocation call) {
        long[] out = call.result().longs();
        for (int row = 0; row < call.count(); row++) {
            out[row] = 0;
            switch (call.result().isNull(row) ? "0" : word(call, row)) {
                case "t", "tr", "tru", "true", "y", "ye", "yes", "on", "1" -> out[row] = 1;
                case "f", "fa", "fal", "fals", "false", "n", "no", "of", "off", "0" -> {}
                default -> refuseSyntax(call, row);
            }
        }
    }

    /** The unscaled value of a number that surely fits and needs no rounding, read in place. */
    private static long plain(long start, int length, int maxDigits, int scale) {
        boolean negative = length > 0 && Memory.getByte(start) == '-';
        long value = 0;
        int digits = 0;
        int wholeDigits = -1;
        for (int i = negative ? 1 : 0; i < length; i++) {
            int character = Memory.byteAt(start, i);
            if (character >= '0' && character <= '9' && digits < maxDigits) {
                value = value * 10 + (character - '0');
                digits++;
            } else if (character == '.' && wholeDigits < 0 && scale > 0) {
                wholeDigits = digits;
            } else {
                return NOT_PLAIN;
            }
        }
        int zeros = scale - (wholeDigits < 0 ? 0 : digits - wholeDigits);
        if (digits == 0 || zeros < 0 || digits + zeros > maxDigits) {
            return NOT_PLAIN;
        }
        return (negative ? -value : value) * Decimals.powerOfTen(zeros);
    }

    private static void parseExact(Invocation call, int row) {
        Type type = call.result().type();
        String text = word(call, row);
        if (!(type.isInteger() ? WHOLE : NUMBER).matcher(text).matches()) {
            refuseSyntax(call, row);
            return;
        }
        BigDecimal value = new BigDecimal(text).setScale(type.scale(), RoundingMode.HALF_UP);
        if (Constants.holds(type, value)) {
            Decimals.store(call, row, value);
        } else {
            refuseSize(call, row);
        }
    }

    /** A row's one word, in lower case; empty, which no type reads, if it has none or several or is too long. */
    private static String word(Invocation call, int row) {
        call.stopIfCancelled();
        int length = call.argument(0).ints()[row];
        if (length > MAX_LENGTH) {
            return "";
        }
        Matcher padded =
                PADDED.matcher(new String(Bytes.toArray(call.argument(0).longs()[row], length), UTF_8));
        return padded.matches() ? padded.group(1).toLowerCase(Locale.ROOT) : "";
    }

    private static void refuseSyntax(Invocation call, int row) {
        call.refuse(
                INVALID_CAST,
                "is given text that is not a valid " + call.result().type(),
                row);
    }

    private static void refuseSize(Invocation call, int row) {
        call.refuse(NUMERIC_OVERFLOW, "does not fit " + call.result().type(), row);
    }
}
