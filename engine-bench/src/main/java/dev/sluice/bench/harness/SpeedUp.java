package dev.sluice.bench.harness;

import static dev.sluice.bench.harness.Report.number;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.PrintWriter;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** How many times faster each engine ran one suite with other threads. */
record SpeedUp(Report from, Report to) {
    private static final String LINE = "%-21s %10s %10s %7s%n";

    void printTable(PrintWriter out) {
        out.printf("%nSpeed-up from %d to %d threads%n", from.threads(), to.threads());
        out.printf(LINE, "Query", "Sluice", "DuckDB", "Ratio");
        for (int query = 0; query < from.measurements().size(); query++) {
            Measurement before = from.measurements().get(query);
            Measurement after = to.measurements().get(query);
            printLine(
                    out,
                    before.id(),
                    quotient(before.engineMs(), after.engineMs()),
                    quotient(before.peerMs(), after.peerMs()));
        }
        printLine(out, "Geometric mean", mean(Measurement::engineMs), mean(Measurement::peerMs));
    }

    ObjectNode toJson() {
        return JsonNodeFactory.instance
                .objectNode()
                .put("fromThreads", from.threads())
                .put("toThreads", to.threads())
                .put("engine", mean(Measurement::engineMs))
                .put("peer", mean(Measurement::peerMs));
    }

    private @Nullable Double mean(Function<Measurement, @Nullable Double> time) {
        return quotient(from.geometricMean(time), to.geometricMean(time));
    }

    private static void printLine(PrintWriter out, Object id, @Nullable Double engine, @Nullable Double peer) {
        out.printf(LINE, id, number(engine, 2), number(peer, 2), number(quotient(engine, peer), 2));
    }

    private static @Nullable Double quotient(@Nullable Double dividend, @Nullable Double divisor) {
        return dividend == null || divisor == null ? null : dividend / divisor;
    }
}
