package dev.sluice.sql.logictest;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;

/** What came of the queries of one or more scripts. */
final class Tally {
    /** A query that did not give the script's answer. */
    record Finding(Verdict verdict, String place, String query, String outcome) {
        @Override
        public String toString() {
            return "%s %s: %s\n    %s".formatted(verdict, place, outcome, query.replaceAll("\\s+", " "));
        }
    }

    private final List<Finding> findings = new ArrayList<>();
    private int right;
    private Duration slowestPlanning = Duration.ZERO;
    private String slowestPlace = "";

    void addRight() {
        right++;
    }

    void add(Finding finding) {
        findings.add(finding);
    }

    void planned(String place, Duration time) {
        if (time.compareTo(slowestPlanning) > 0) {
            slowestPlanning = time;
            slowestPlace = place;
        }
    }

    List<Finding> findings() {
        return findings;
    }

    long queries() {
        return right + (long) findings.size();
    }

    long count(Verdict verdict) {
        return verdict == Verdict.RIGHT
                ? right
                : findings.stream().filter(it -> it.verdict() == verdict).count();
    }

    static String headings() {
        return Arrays.stream(Verdict.values())
                .map(verdict -> verdict.heading)
                .collect(Collectors.joining(" | ", "| files | queries | ", " | slowest planning |"));
    }

    /** A line of the table under {@link #headings}. */
    String row(String files) {
        String counts = Arrays.stream(Verdict.values())
                .map(verdict -> Long.toString(count(verdict)))
                .collect(Collectors.joining(" | "));
        return "| %s | %d | %s | %d ms, %s |"
                .formatted(files, queries(), counts, slowestPlanning.toMillis(), slowestPlace);
    }
}
