package dev.sluice.stress.fuzz;

import dev.sluice.stress.fuzz.query.RandomQueries;
import dev.sluice.stress.fuzz.query.Step;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Counts how queries ended, and in how many with rows to compare each operator and function took part. Thread-safe. */
final class Tally {
    private static final int PER_LINE = 4;

    private final Map<Outcome, Integer> outcomes = new EnumMap<>(Outcome.class);
    private final Map<String, Integer> operators = new TreeMap<>();
    private final Map<String, Integer> functions = new TreeMap<>();
    private int spilled;
    private int spilledUnforced;

    Tally() {
        RandomQueries.functions().forEach(name -> functions.put(name, 0));
    }

    synchronized void add(Outcome outcome) {
        outcomes.merge(outcome, 1, Integer::sum);
    }

    synchronized void spilled(Pressure pressure) {
        spilled++;
        spilledUnforced += pressure.forcing() == Pressure.Forcing.NEVER ? 1 : 0;
    }

    synchronized void compared(Step query) {
        query.steps()
                .flatMap(step -> Stream.concat(
                        step.features().stream(),
                        step.terms().stream().flatMap(term -> term.calls(true)).map(call -> call.function() + "()")))
                .distinct()
                .forEach(name -> (name.endsWith("()") ? functions : operators).merge(name, 1, Integer::sum));
    }

    synchronized int findings() {
        return outcomes.entrySet().stream()
                .filter(entry -> entry.getKey().isFinding())
                .mapToInt(Map.Entry::getValue)
                .sum();
    }

    synchronized void print(PrintWriter out) {
        print("Operators", operators, out);
        print("Functions", functions, out);
        int plans = outcomes.values().stream().mapToInt(Integer::intValue).sum();
        outcomes.forEach((outcome, count) -> out.printf("%,9d %5.1f%%  %s%n", count, 100.0 * count / plans, outcome));
        out.printf("%,9d spilled and gave an answer, %,d of them for a limit alone%n", spilled, spilledUnforced);
        out.printf("%,9d plans, %d findings%n", plans, findings());
    }

    private static void print(String title, Map<String, Integer> counts, PrintWriter out) {
        out.println(title + ", by the plans that gave the same rows and at least one:");
        List<String> cells = new ArrayList<>();
        counts.forEach((name, count) -> cells.add(String.format("%,9d %-27s", count, name)));
        for (int start = 0; start < cells.size(); start += PER_LINE) {
            out.println(String.join("", cells.subList(start, Math.min(cells.size(), start + PER_LINE)))
                    .stripTrailing());
        }
        out.println();
    }
}
