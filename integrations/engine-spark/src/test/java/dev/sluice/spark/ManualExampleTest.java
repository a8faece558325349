package dev.sluice.spark;

import static dev.sluice.spark.LocalSpark.session;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

class ManualExampleTest {
    private static final Pattern EXAMPLE =
            Pattern.compile("```sql\n(.*?);\n(.*?);\n```.*?```text\n(.*?)```", Pattern.DOTALL);

    @Test
    void explainEndsAsTheManualSays() throws IOException {
        Matcher example = EXAMPLE.matcher(
                Files.readString(Path.of("..", "..", "docs", "scaling-out.md")).replace("\r\n", "\n"));
        assertThat(example.find()).isTrue();

        session().sql(example.group(1));
        try {
            assertThat(session().sql(example.group(2)).first().getString(0).strip())
                    .endsWith(example.group(3).strip());
        } finally {
            session().sql("DROP TABLE sales");
        }
    }
}
