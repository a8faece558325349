package dev.sluice.stress.soak;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;

/** What went wrong in one trial, with all that is needed to look into it. */
record Finding(long trial, List<String> facts, String dump) {
    static String trace(Throwable error) {
        StringWriter text = new StringWriter();
        error.printStackTrace(new PrintWriter(text));
        return text.toString();
    }

    @Override
    public String toString() {
        return "FINDING in trial %d%n%s%sRepeat with: java -jar engine-stress.jar soak --trial=%d"
                .formatted(trial, String.join("\n", facts).indent(2), dump.indent(2), trial);
    }
}
