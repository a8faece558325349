package dev.sluice.bench.harness;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.PrintWriter;
import java.util.List;
import java.util.Locale;
import java.util.function.DoubleUnaryOperator;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A suite's measurements at one thread count, as a table for people and as JSON for programs. */
public record Report(int threads, List<Measurement> measurements) {
    private static final String LINE = "%-21s %10s %13s %10s %7s %9s %12s  %s";

    /** Whether no query failed or was wrong. A refusal by name is neither. */
    public boolean passed() {
        return measurements.stream()
                .allMatch(each -> each.correct() || each.verdict().outcome() == Verdict.Outcome.REFUSED);
    }

    public void printPlans(PrintWriter out) {
        for (Measurement each : measurements) {
            out.printf("Query %s%n%s%n%n", each.id(), each.planWithStats().stripTrailing());
        }
    }

    public void printTable(PrintWriter out, String peer) {
        out.printf("%nThreads: %d%n", threads);
        printLine(
                out, "Query", "Sluice ms", "First run ms", peer + " ms", "Ratio", "Peak MiB", "Spilled MiB", "Result");
        for (Measurement each : measurements) {
            printLine(
                    out,
                    each.id(),
                    number(each.engineMs(), 1),
                    number(each.firstRunMs(), 1),
                    number(each.peerMs(), 1),
                    number(each.ratio(), 2),
                    mebibytes(each.peakBytes()),
                    mebibytes(each.spilledBytes()),
                    each.verdict().describe());
        }
        printLine(
                out,
                "Geometric mean",
                number(geometricMean(Measurement::engineMs), 1),
                number(geometricMean(Measurement::firstRunMs), 1),
                number(geometricMean(Measurement::peerMs), 1),
                number(geometricMean(Measurement::ratio), 2),
                "",
                "",
                "");
        printLine(
                out,
                "Total",
                number(total(Measurement::engineMs), 1),
                number(total(Measurement::firstRunMs), 1),
                number(total(Measurement::peerMs), 1),
                "",
                mebibytes(peakBytes()),
                mebibytes(measurements.stream()
                        .mapToLong(Measurement::spilledBytes)
                        .sum()),
                "");
    }

    public ObjectNode toJson() {
        ObjectNode document = JsonNodeFactory.instance.objectNode();
        ArrayNode queries = document.putArray("queries");
        for (Measurement each : measurements) {
            queries.addObject()
                    .putPOJO("query", each.id())
                    .put("correct", each.correct())
                    .put("outcome", each.verdict().outcome().label())
                    .put("problem", each.correct() ? null : each.verdict().reason())
                    .put("engineMs", each.engineMs())
                    .put("firstRunMs", each.firstRunMs())
                    .put("peerMs", each.peerMs())
                    .put("peakBytes", each.peakBytes())
                    .put("spilledBytes", each.spilledBytes());
        }
        return document.put("totalEngineMs", total(Measurement::engineMs))
                .put("totalPeerMs", total(Measurement::peerMs))
                .put("peakBytes", peakBytes());
    }

    public @Nullable Double geometricMean(Function<Measurement, @Nullable Double> figure) {
        Double logarithms = sum(figure, Math::log);
        return logarithms == null || measurements.isEmpty() ? null : Math.exp(logarithms / measurements.size());
    }

    private long peakBytes() {
        return measurements.stream().mapToLong(Measurement::peakBytes).max().orElse(0);
    }

    @Nullable
    Double total(Function<Measurement, @Nullable Double> figure) {
        return sum(figure, DoubleUnaryOperator.identity());
    }

    /** Null unless every query has the figure: a sum over the survivors would flatter. */
    private @Nullable Double sum(Function<Measurement, @Nullable Double> figure, DoubleUnaryOperator term) {
        double sum = 0;
        for (Measurement each : measurements) {
            Double value = figure.apply(each);
            if (value == null) {
                return null;
            }
            sum += term.applyAsDouble(value);
        }
        return sum;
    }

    private static String mebibytes(long bytes) {
        return number(bytes / (double) (1 << 20), 1);
    }

    private static void printLine(PrintWriter out, Object... cells) {
        out.println(LINE.formatted(cells).stripTrailing());
    }

    static String number(@Nullable Double value, int places) {
        return value == null ? "-" : String.format(Locale.ROOT, "%." + places + "f", value);
    }
}
