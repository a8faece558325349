package dev.sluice.internal.function.string;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.util.Base64;
import java.util.HexFormat;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Spells bytes as text and reads them back, in PostgreSQL's three formats. */
enum Encoding {
    HEX {
        @Override
        String encode(byte[] bytes) {
            return HexFormat.of().formatHex(bytes);
        }

        @Override
        byte[] decode(String text) {
            return HexFormat.of().parseHex(WHITE_SPACE.matcher(text).replaceAll(""));
        }
    },
    BASE64 {
        @Override
        String encode(byte[] bytes) {
            String lines = Base64.getMimeEncoder(LINE_LENGTH, new byte[] {'\n'}).encodeToString(bytes);
            return bytes.length > 0 && bytes.length % BYTES_IN_LINE == 0 ? lines + "\n" : lines;
        }

        @Override
        byte[] decode(String text) {
            String packed = WHITE_SPACE.matcher(text).replaceAll("");
            if (packed.length() % 4 != 0) {
                throw new IllegalArgumentException("the padding is missing");
            }
            return Base64.getDecoder().decode(packed);
        }
    },
    ESCAPE {
        @Override
        String encode(byte[] bytes) {
            StringBuilder text = new StringBuilder();
            for (byte value : bytes) {
                if (value > 0) {
                    text.append(value == '\\' ? "\\" : "").append((char) value);
                } else {
                    text.append('\\')
                            .append((value >> 6) & 3)
                            .append((value >> 3) & 7)
                            .append(value & 7);
                }
            }
            return text.toString();
        }

        @Override
        byte[] decode(String text) {
            ByteArrayOutputStream bytes = new ByteArrayOutputStream();
            Matcher escape = ESCAPE_SEQUENCE.matcher(text);
            int from = 0;
            for (; escape.find(); from = escape.end()) {
                bytes.writeBytes(text.substring(from, escape.start()).getBytes(UTF_8));
                String code = escape.group(1);
                bytes.write(code.equals("\\") ? '\\' : Integer.parseInt(code, 8));
            }
            bytes.writeBytes(text.substring(from).getBytes(UTF_8));
            return bytes.toByteArray();
        }
    };

    private static final int LINE_LENGTH = 76;
    private static final int BYTES_IN_LINE = LINE_LENGTH / 4 * 3;
    private static final Pattern WHITE_SPACE = Pattern.compile("[ \t\r\n]");

    /** A stray backslash matches with an empty code, which is no number. */
    private static final Pattern ESCAPE_SEQUENCE = Pattern.compile("\\\\(\\\\|[0-3][0-7]{2}|)");

    abstract String encode(byte[] bytes);

    /** Throws {@link IllegalArgumentException} for text that is not in this format. */
    abstract byte[] decode(String text);
}
