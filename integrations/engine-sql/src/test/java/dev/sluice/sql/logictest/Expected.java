package dev.sluice.sql.logictest;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The answer that a script gives for a query, and how rows are printed to compare with it.
 *
 * @param types a letter for each column: I for integer, R for real, T for text
 * @param lines a value to a line, or one line with the values' count and hash
 */
record Expected(String types, Sort sort, List<String> lines) {
    private static final Pattern HASHED = Pattern.compile("\\d+ values hashing to \\p{XDigit}{32}");
    private static final Pattern LEADING_NUMBER = Pattern.compile("-?\\d+(\\.\\d+)?(E-?\\d+)?");

    enum Sort {
        NOSORT,
        ROWSORT,
        VALUESORT
    }

    boolean matches(List<List<Object>> rows) {
        return rows.stream().allMatch(row -> row.size() == types.length())
                && print(rows).equals(lines);
    }

    /** The rows as the script would hold them. */
    List<String> print(List<List<Object>> rows) {
        List<String[]> printed = new ArrayList<>();
        for (List<Object> row : rows) {
            String[] values = new String[row.size()];
            Arrays.setAll(values, i -> print(row.get(i), i < types.length() ? types.charAt(i) : 'T'));
            printed.add(values);
        }
        if (sort == Sort.ROWSORT) {
            printed.sort(Arrays::compare);
        }
        List<String> values = printed.stream().flatMap(Arrays::stream).toList();
        if (sort == Sort.VALUESORT) {
            values = values.stream().sorted().toList();
        }
        boolean hashed = lines.size() == 1 && HASHED.matcher(lines.get(0)).matches();
        return hashed ? List.of(values.size() + " values hashing to " + hash(values)) : values;
    }

    private static String print(Object value, char type) {
        if (value == null) {
            return "NULL";
        }
        String text = value instanceof Boolean truth ? (truth ? "1" : "0") : value.toString();
        return switch (type) {
            case 'I' -> number(text).toBigInteger().toString();
            case 'R' -> number(text).setScale(3, RoundingMode.HALF_UP).toPlainString();
            default -> text.isEmpty() ? "(empty)" : text.replaceAll("[^ -~]", "@");
        };
    }

    /** The suite prints text in a numeric column as the number that it starts with. */
    private static BigDecimal number(String text) {
        Matcher number = LEADING_NUMBER.matcher(text);
        return number.lookingAt() ? new BigDecimal(number.group()) : BigDecimal.ZERO;
    }

    private static String hash(List<String> values) {
        try {
            MessageDigest digest = MessageDigest.getInstance("MD5");
            values.forEach(value -> digest.update((value + "\n").getBytes(UTF_8)));
            return HexFormat.of().formatHex(digest.digest());
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }
}
