package dev.sluice.internal.function;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.internal.accumulate.AggregateFunctions;
import dev.sluice.internal.function.kernel.Family;
import dev.sluice.internal.window.WindowFunctions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class FunctionReferenceTest {
    private static final Path PAGE = Path.of("..", "docs", "functions.md");
    private static final String COMMAND = "mvn test -pl engine-operators -am -Dtest=FunctionReferenceTest"
            + " -Dsurefire.failIfNoSpecifiedTests=false -Dsluice.writeDocs";

    @Test
    void theReferenceSaysWhatTheCatalogHolds() throws IOException {
        if (Boolean.getBoolean("sluice.writeDocs")) {
            Files.writeString(PAGE, reference());
        }
        assertThat(Files.readString(PAGE))
                .withFailMessage("docs/functions.md is stale. Regenerate it with:%n%s", COMMAND)
                .isEqualToNormalizingNewlines(reference());
    }

    private static String reference() {
        StringBuilder page = new StringBuilder("""
                # Functions

                <!-- Generated from the catalog in Functions.java by: %s -->

                Call any of these by name: `call("lpad", col("code"), 5, "0")`. A null argument gives null unless the entry says
                otherwise. Numbers widen to the type shown, `T` is any one type, and brackets mark what may be left out.
                [Expressions](expressions.md) has the rules and limits, and [your own functions](extending-functions.md) go beside these.
                """.formatted(COMMAND));
        for (Family family : Functions.families()) {
            page.append("\n## ").append(family.title()).append("\n\n| Function | Result | Meaning |\n|---|---|---|\n");
            for (Family.Entry entry : family.entries()) {
                page.append("| `%s` | %s | %s |\n"
                        .formatted(
                                cell(entry.signature()),
                                cell(entry.result()).replace("<", "&lt;"),
                                cell(entry.description())));
            }
        }
        page.append("""

                ## Aggregates

                Call these with `Aggregate.call`. [Aggregation](aggregation.md) has their rules for nulls and types.

                | Function | Result | Meaning |
                |---|---|---|
                """);
        for (AggregateFunctions.Description each : AggregateFunctions.descriptions()) {
            page.append("| `%s(%s)` | %s | %s |\n"
                    .formatted(each.name(), each.parameters(), each.result(), each.meaning()));
        }
        page.append("""

                ## Window functions

                Call these with `WindowFunction.call`. [Windows](windows.md) has their partitions and frames.

                | Function | Result | Meaning |
                |---|---|---|
                """);
        for (WindowFunctions each : WindowFunctions.values()) {
            page.append("| `%s` | %s | %s |\n".formatted(each.signature(), each.result(), each.meaning()));
        }
        return page.toString();
    }

    private static String cell(String text) {
        return text.replace("|", "\\|");
    }
}
