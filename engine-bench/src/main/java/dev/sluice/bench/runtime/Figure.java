package dev.sluice.bench.runtime;

import java.util.Locale;

/** One measured number beside the most that it should be. */
record Figure(String name, double value, double target, String unit, String details) {
    @Override
    public String toString() {
        String verdict = value <= target ? "met" : "MISSED";
        return String.format(
                Locale.ROOT, "%-30s %7.2f %-2s  target %2.0f: %-6s  %s", name, value, unit, target, verdict, details);
    }
}
