package dev.sluice.internal.function.string;

import static dev.sluice.error.ErrorCode.INVALID_ARGUMENT;
import static dev.sluice.error.ErrorCode.INVALID_CAST;
import static dev.sluice.internal.function.string.TextRow.building;
import static dev.sluice.internal.function.string.TextRow.measuring;
import static dev.sluice.internal.function.string.TextRow.slicing;
import static dev.sluice.type.Type.BIGINT;
import static dev.sluice.type.Type.BINARY;
import static dev.sluice.type.Type.INTEGER;
import static dev.sluice.type.Type.VARCHAR;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.internal.evaluate.Kernel;
import dev.sluice.internal.function.kernel.Family;
import dev.sluice.type.Type;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/** Functions of bytes, their digests, and their spellings as text. */
public final class BinaryFunctions {
    /** The cast to VARCHAR: {@code \x} and hexadecimal digits. */
    public static final Kernel TO_TEXT = building(row -> {
        row.checkedSize(2L * row.length(0));
        row.append("\\x" + Encoding.HEX.encode(row.bytes(0)));
    });

    /** The cast from VARCHAR, which reads what {@link #TO_TEXT} writes, and the escape format. */
    public static final Kernel FROM_TEXT = building(row -> {
        String text = row.string(0);
        boolean isHex = text.startsWith("\\x");
        row.append(decode(row, isHex ? Encoding.HEX : Encoding.ESCAPE, isHex ? text.substring(2) : text, INVALID_CAST));
    });

    private static final List<Type> BYTES = List.of(BINARY);
    private static final List<Type> BYTES_AND_TEXT = List.of(BINARY, VARCHAR);
    private static final List<Type> TWO_TEXTS = List.of(VARCHAR, VARCHAR);
    private static final Recipe<Encoding> FORMAT = new Recipe<>(Encoding.class, List.of(1), BinaryFunctions::format);
    private static final Recipe<Boolean> CHARSET =
            new Recipe<>(Boolean.class, List.of(1), BinaryFunctions::requireUtf8);

    private BinaryFunctions() {}

    public static Family family() {
        Family family = new Family("Binary strings and digests")
                .add("length(bytes)", BYTES, INTEGER, "The number of bytes.", measuring(row -> row.length(0)))
                .alias("octet_length", "length")
                .add(
                        "substring(bytes, start)",
                        List.of(BINARY, BIGINT),
                        BINARY,
                        "The bytes from `start` on, where the first is 1.",
                        slicing(Slices::binarySubstring))
                .add(
                        "substring(bytes, start, length)",
                        List.of(BINARY, BIGINT, BIGINT),
                        BINARY,
                        "The bytes at the `length` positions from `start`.",
                        slicing(Slices::binarySubstring))
                .alias("substr", "substring")
                .add("append(a, b)", List.of(BINARY, BINARY), BINARY, "`a || b`", building(Edits::concat))
                .add(
                        "encode(bytes, format)",
                        BYTES_AND_TEXT,
                        VARCHAR,
                        "The bytes as `hex`, `base64` or `escape`.",
                        building(row -> row.append(row.compiled(FORMAT).encode(row.bytes(0)))))
                .add(
                        "decode(text, format)",
                        TWO_TEXTS,
                        BINARY,
                        "The reverse of `encode`.",
                        building(row -> row.append(decode(row, row.compiled(FORMAT), row.string(0), INVALID_ARGUMENT))))
                .add(
                        "convert_to(text, encoding)",
                        TWO_TEXTS,
                        BINARY,
                        "The bytes of a text. The encoding must be `UTF8`.",
                        slicing(BinaryFunctions::convertTo))
                .add(
                        "convert_from(bytes, encoding)",
                        BYTES_AND_TEXT,
                        VARCHAR,
                        "The text that bytes spell, which must be valid `UTF8`.",
                        slicing(BinaryFunctions::convertFrom))
                .add(
                        "to_hex(n)",
                        List.of(INTEGER),
                        VARCHAR,
                        "Hexadecimal digits; of 32 bits, if negative.",
                        building(row -> row.append(Integer.toHexString((int) row.number(0)))))
                .add(
                        "to_hex(n)",
                        List.of(BIGINT),
                        VARCHAR,
                        "Hexadecimal digits; of 64 bits, if negative.",
                        building(row -> row.append(Long.toHexString(row.number(0)))));
        for (Type input : List.of(VARCHAR, BINARY)) {
            family.add("md5(value)", List.of(input), VARCHAR, "The MD5 digest, in hexadecimal.", digest("MD5", true))
                    .add("sha256(value)", List.of(input), BINARY, "The SHA-256 digest.", digest("SHA-256", false))
                    .add("sha512(value)", List.of(input), BINARY, "The SHA-512 digest.", digest("SHA-512", false));
        }
        return family;
    }

    private static Kernel digest(String algorithm, boolean inHex) {
        Recipe<MessageDigest> digester = new Recipe<>(MessageDigest.class, List.of(), row -> {
            try {
                return MessageDigest.getInstance(algorithm);
            } catch (NoSuchAlgorithmException e) {
                throw new SluiceException(INVALID_ARGUMENT, "this JVM does not offer " + algorithm, e);
            }
        });
        return building(row -> {
            byte[] digest = row.compiled(digester).digest(row.bytes(0));
            row.append(inHex ? Encoding.HEX.encode(digest).getBytes(UTF_8) : digest);
        });
    }

    private static byte[] decode(TextRow row, Encoding encoding, String text, ErrorCode code) {
        try {
            return encoding.decode(text);
        } catch (IllegalArgumentException e) {
            throw row.failure(
                    code, "is given text that is not in the " + encoding.name().toLowerCase(Locale.ROOT) + " format");
        }
    }

    private static Encoding format(TextRow row) {
        for (Encoding encoding : Encoding.values()) {
            if (encoding.name().equalsIgnoreCase(row.string(1))) {
                return encoding;
            }
        }
        throw row.invalid("names a format other than hex, base64 and escape");
    }

    private static void convertTo(TextRow row) {
        row.compiled(CHARSET);
        row.slice(row.start(0), row.end(0));
    }

    private static void convertFrom(TextRow row) {
        convertTo(row);
        if (!Characters.isAscii(row.start(0), row.end(0))
                && !Arrays.equals(row.string(0).getBytes(UTF_8), row.bytes(0))) {
            throw row.invalid("is given bytes that are not UTF-8");
        }
    }

    private static boolean requireUtf8(TextRow row) {
        if (!row.string(1).replace("-", "").equalsIgnoreCase("UTF8")) {
            throw row.invalid("names an encoding other than UTF8");
        }
        return true;
    }
}
