package dev.sluice.bench.figures;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.ParameterException;

/** What a suite wrote with {@code --json}. A file that lacks a figure is refused as a bad argument of the command. */
record SavedRun(CommandLine command, Path file, JsonNode document) {
    static SavedRun read(CommandLine command, Path file) {
        try {
            JsonNode document = new ObjectMapper().readTree(file.toFile());
            if (document.path("queries").isEmpty()) {
                throw new ParameterException(command, file + " has no queries");
            }
            return new SavedRun(command, file, document);
        } catch (IOException e) {
            throw new ParameterException(command, "cannot read " + file + ": " + e.getMessage(), e);
        }
    }

    List<String> queries() {
        return document.findValuesAsText("query");
    }

    /** A figure of the whole run. */
    double figure(String name) {
        return positive(document, name);
    }

    /** Each query's time over the peer's. */
    List<RatioChart.Bar> ratios() {
        List<RatioChart.Bar> bars = new ArrayList<>();
        for (JsonNode query : document.path("queries")) {
            JsonNode id = query.path("query");
            bars.add(new RatioChart.Bar(
                    (id.isNumber() ? "Q" : "") + id.asText(), positive(query, "engineMs") / positive(query, "peerMs")));
        }
        return bars;
    }

    private double positive(JsonNode holder, String name) {
        double value = holder.path(name).doubleValue();
        if (value <= 0) {
            throw new ParameterException(
                    command, file + " lacks " + name + ". Times are saved for right answers, and DuckDB's with --vs.");
        }
        return value;
    }
}
