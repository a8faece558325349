package dev.sluice.bench.memory;

import java.io.PrintWriter;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * What one benchmark showed.
 *
 * @param problems wrong answers, failed queries and broken limits; any of them fails the command
 * @param figures by name, in the order in which they are printed
 * @param targets the most that some of the figures should be
 */
record Finding(String name, List<String> problems, Map<String, Number> figures, Map<String, Number> targets) {
    private static final int MAX_PRINTED_PROBLEMS = 5;

    void print(PrintWriter out) {
        out.println(name + ": " + (problems.isEmpty() ? "correct" : "WRONG, problems: " + problems.size()));
        problems.stream().limit(MAX_PRINTED_PROBLEMS).forEach(problem -> out.print(problem.indent(4)));
        figures.forEach(
                (figure, value) -> out.printf("  %-22s %15s%s%n", figure, format(value), verdict(figure, value)));
        out.flush();
    }

    private String verdict(String figure, Number value) {
        Number target = targets.get(figure);
        if (target == null) {
            return "";
        }
        return "  target " + format(target) + ": " + (value.doubleValue() <= target.doubleValue() ? "met" : "MISSED");
    }

    private static String format(Number value) {
        return value instanceof Double
                ? String.format(Locale.ROOT, "%.3f", value.doubleValue())
                : String.format(Locale.ROOT, "%,d", value.longValue());
    }
}
