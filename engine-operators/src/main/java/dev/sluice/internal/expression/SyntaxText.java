package dev.sluice.internal.expression;

import java.math.BigDecimal;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Writes an expression much as SQL would. */
public final class SyntaxText {
    private static final int MAX_REDACTED_LENGTH = 200;
    private static final Map<String, String> INFIX = Map.ofEntries(
            Map.entry("plus", " + "),
            Map.entry("minus", " - "),
            Map.entry("times", " * "),
            Map.entry("divide", " / "),
            Map.entry("modulo", " % "),
            Map.entry("eq", " = "),
            Map.entry("ne", " <> "),
            Map.entry("lt", " < "),
            Map.entry("le", " <= "),
            Map.entry("gt", " > "),
            Map.entry("ge", " >= "),
            Map.entry("append", " || "),
            Map.entry("like", " LIKE "),
            Map.entry("ilike", " ILIKE "),
            Map.entry("is_distinct_from", " IS DISTINCT FROM "),
            Map.entry("is_not_distinct_from", " IS NOT DISTINCT FROM "),
            Map.entry("and", " AND "),
            Map.entry("or", " OR "));
    private static final Map<String, String> PREFIX = Map.of("not", "NOT ", "negate", "-");
    private static final Map<String, String> POSTFIX = Map.of("is_null", " IS NULL", "is_not_null", " IS NOT NULL");

    private final StringBuilder text = new StringBuilder();
    private final boolean redacted;

    private SyntaxText(boolean redacted) {
        this.redacted = redacted;
    }

    /** The whole text, with its literals. */
    public static String full(Syntax syntax) {
        SyntaxText writer = new SyntaxText(false);
        writer.write(syntax);
        return writer.text.toString();
    }

    /** The text for labels and errors: each literal is a question mark, and a long text is cut short. */
    public static String redacted(Syntax syntax) {
        SyntaxText writer = new SyntaxText(true);
        writer.write(syntax);
        return shortened(writer.text.toString());
    }

    public static String shortened(String text) {
        return text.length() > MAX_REDACTED_LENGTH ? text.substring(0, MAX_REDACTED_LENGTH) + "..." : text;
    }

    /** A Java value as a literal. */
    public static String value(@Nullable Object value) {
        if (value instanceof BigDecimal decimal) {
            return decimal.toPlainString();
        }
        if (value instanceof byte[] bytes) {
            return "x'" + HexFormat.of().formatHex(bytes) + "'";
        }
        if (value == null || value instanceof Number || value instanceof Boolean) {
            return value == null ? "NULL" : value.toString();
        }
        return "'" + value.toString().replace("'", "''") + "'";
    }

    private void write(Syntax syntax) {
        if (redacted && text.length() > MAX_REDACTED_LENGTH) {
            return;
        }
        if (syntax instanceof Syntax.Column column) {
            text.append(column.name());
        } else if (syntax instanceof Syntax.Literal literal) {
            text.append(redacted ? "?" : value(literal.value()));
        } else if (syntax instanceof Syntax.Parameter parameter) {
            text.append(':').append(parameter.name());
        } else {
            writeCall((Syntax.Call) syntax);
        }
    }

    private void writeCall(Syntax.Call call) {
        String function = call.function();
        List<Syntax> arguments = call.arguments();
        if (INFIX.containsKey(function) && arguments.size() > 1) {
            for (int i = 0; i < arguments.size(); i++) {
                text.append(i == 0 ? "" : i == 2 && function.endsWith("like") ? " ESCAPE " : INFIX.get(function));
                writeOperand(arguments.get(i));
            }
        } else if ((PREFIX.containsKey(function) || POSTFIX.containsKey(function)) && arguments.size() == 1) {
            text.append(PREFIX.getOrDefault(function, ""));
            writeOperand(arguments.get(0));
            text.append(POSTFIX.getOrDefault(function, ""));
        } else if (function.equals("in") && !arguments.isEmpty()) {
            writeOperand(arguments.get(0));
            text.append(" IN (");
            writeList(arguments.subList(1, arguments.size()));
            text.append(')');
        } else if (function.equals("case")) {
            writeCase(arguments);
        } else {
            text.append(call.target() == null ? function : function.toUpperCase(Locale.ROOT));
            text.append('(');
            writeList(arguments);
            text.append(call.target() == null ? ")" : " AS " + call.target() + ")");
        }
    }

    private void writeCase(List<Syntax> arguments) {
        text.append("CASE");
        for (int i = 0; i < arguments.size(); i++) {
            text.append(i % 2 == 1 ? " THEN " : i == arguments.size() - 1 ? " ELSE " : " WHEN ");
            write(arguments.get(i));
        }
        text.append(" END");
    }

    private void writeList(List<Syntax> items) {
        for (int i = 0; i < items.size(); i++) {
            text.append(i == 0 ? "" : ", ");
            write(items.get(i));
        }
    }

    private void writeOperand(Syntax operand) {
        boolean bracketed = operand instanceof Syntax.Call call && isOperator(call.function());
        text.append(bracketed ? "(" : "");
        write(operand);
        text.append(bracketed ? ")" : "");
    }

    private static boolean isOperator(String function) {
        return INFIX.containsKey(function)
                || PREFIX.containsKey(function)
                || POSTFIX.containsKey(function)
                || function.equals("in");
    }
}
