package dev.sluice.batch;

import dev.sluice.internal.vector.Block;
import dev.sluice.internal.vector.JavaValues;
import dev.sluice.internal.vector.Vector;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Prints the first rows and columns of a block, aligned, with numbers to the right. */
final class TextTable {
    private static final int MAX_ROWS = 50;
    private static final int MAX_COLUMNS = 30;
    private static final int MAX_CELL = 60;

    private TextTable() {}

    static String of(Block block) {
        int rows = Math.min(MAX_ROWS, block.rowCount());
        List<List<String>> columns = IntStream.range(
                        0, Math.min(MAX_COLUMNS, block.type().size()))
                .mapToObj(index -> lines(block.type().name(index), block.column(index), rows))
                .toList();
        StringBuilder text = new StringBuilder();
        for (int line = 0; !columns.isEmpty() && line < rows + 2; line++) {
            StringJoiner cells = new StringJoiner(line == 1 ? "-+-" : " | ");
            for (List<String> column : columns) {
                cells.add(column.get(line));
            }
            text.append(cells.toString().stripTrailing()).append('\n');
        }
        text.append('(').append(shown(rows, block.rowCount(), "row"));
        if (columns.size() < block.type().size()) {
            text.append(", ").append(shown(columns.size(), block.type().size(), "column"));
        }
        return text.append(')').toString();
    }

    private static String shown(int shown, int all, String noun) {
        return (shown < all ? shown + " of " : "") + all + " " + noun + (all == 1 ? "" : "s");
    }

    /** A heading, a rule and the values, all of one width. */
    private static List<String> lines(String name, Vector vector, int rows) {
        List<String> lines = new ArrayList<>(List.of(cell(name)));
        for (int row = 0; row < rows; row++) {
            lines.add(cell(text(JavaValues.get(vector, row))));
        }
        int width = lines.stream().mapToInt(TextTable::width).max().orElse(0);
        lines.replaceAll(line -> {
            String padding = " ".repeat(width - width(line));
            return vector.type().isNumeric() ? padding + line : line + padding;
        });
        lines.add(1, "-".repeat(width));
        return lines;
    }

    private static int width(String text) {
        return text.codePointCount(0, text.length());
    }

    /** Control characters would break the alignment, or steer a terminal. */
    private static String cell(String text) {
        String cut =
                width(text) <= MAX_CELL ? text : text.substring(0, text.offsetByCodePoints(0, MAX_CELL - 3)) + "...";
        return cut.replaceAll("\\p{Cc}", " ");
    }

    private static String text(@Nullable Object value) {
        if (value instanceof byte[] bytes) {
            return "0x" + HexFormat.of().formatHex(bytes, 0, Math.min(MAX_CELL, bytes.length));
        }
        if (value instanceof List<?> list) {
            return list.stream().limit(MAX_CELL).map(TextTable::text).collect(Collectors.joining(", ", "[", "]"));
        }
        if (value instanceof Map<?, ?> map) {
            return map.entrySet().stream()
                    .limit(MAX_CELL)
                    .map(entry -> text(entry.getKey()) + ": " + text(entry.getValue()))
                    .collect(Collectors.joining(", ", "{", "}"));
        }
        return value instanceof BigDecimal decimal ? decimal.toPlainString() : Objects.toString(value, "NULL");
    }
}
