package dev.sluice.bench.harness;

import static dev.sluice.bench.harness.Report.number;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.bench.harness.Verdict.Outcome;
import java.io.PrintWriter;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a suite of SQL texts adds to its report: planning times, the hand-built plans' times, and how many texts ran. */
record SqlReport(Report all) {
    private record Column(String title, String field, int places, Function<Measurement, @Nullable Double> figure) {}

    private static final List<Column> PLANNING = List.of(
            new Column("Planning ms", "planningMs", 1, Measurement::planningMs),
            new Column("First planning ms", "firstPlanningMs", 1, Measurement::firstPlanningMs));
    private static final List<Column> HAND_BUILT = List.of(
            new Column("From SQL ms", "engineMs", 1, Measurement::engineMs),
            new Column("Hand-built ms", "handBuiltMs", 1, Measurement::handBuiltMs),
            new Column("SQL / hand-built", "handBuiltRatio", 2, Measurement::handBuiltRatio));

    void printTable(PrintWriter out) {
        Report correct = correct();
        out.printf("%nPlanning is in no other time. The first includes loading classes and gathering statistics.%n");
        printLine(out, "Query", Column::title);
        for (Measurement each : correct.measurements()) {
            printLine(out, each.id(), column -> number(column.figure.apply(each), column.places));
        }
        printLine(out, "Geometric mean", column -> number(correct.geometricMean(column.figure), column.places));
        out.printf(
                "%nOf %d texts: %s.%n",
                all.measurements().size(),
                Stream.of(Outcome.values())
                        .map(outcome -> count(outcome) + " " + outcome.label())
                        .collect(joining(", ")));
        Double ratio = correct.geometricMean(Measurement::ratio);
        if (ratio != null) {
            out.printf(
                    "The correct ones took %s times DuckDB's time in the geometric mean, and %s ms against %s in all.%n",
                    number(ratio, 2),
                    number(correct.total(Measurement::engineMs), 0),
                    number(correct.total(Measurement::peerMs), 0));
        }
    }

    /** Adds to the report's own document. */
    void addTo(ObjectNode document) {
        Report correct = correct();
        ObjectNode counts = document.putObject("counts");
        Stream.of(Outcome.values()).forEach(outcome -> counts.put(outcome.label(), count(outcome)));
        ObjectNode means = document.putObject("geometricMeansOfCorrect");
        means.put("peerRatio", correct.geometricMean(Measurement::ratio));
        for (Column column : columns()) {
            means.put(column.field, correct.geometricMean(column.figure));
            for (int query = 0; query < all.measurements().size(); query++) {
                ((ObjectNode) document.path("queries").path(query))
                        .put(
                                column.field,
                                column.figure.apply(all.measurements().get(query)));
            }
        }
    }

    private List<Column> columns() {
        return all.measurements().stream().anyMatch(each -> each.handBuiltMs() != null)
                ? Stream.concat(PLANNING.stream(), HAND_BUILT.stream()).toList()
                : PLANNING;
    }

    private Report correct() {
        return new Report(
                all.threads(),
                all.measurements().stream().filter(Measurement::correct).toList());
    }

    private long count(Outcome outcome) {
        return all.measurements().stream()
                .filter(each -> each.verdict().outcome() == outcome)
                .count();
    }

    private void printLine(PrintWriter out, Object label, Function<Column, String> cell) {
        out.printf("%-21s", label);
        columns().forEach(column -> out.printf(" %" + (column.title.length() + 1) + "s", cell.apply(column)));
        out.println();
    }
}
