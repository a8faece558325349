package dev.sluice.docs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import java.io.IOException;
import java.io.StringWriter;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import javax.tools.JavaCompiler;
import javax.tools.StandardJavaFileManager;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** Compiles every Java block of the manual, runs it, and compares what it prints with the text block after it. */
class ManualExamplesTest {
    @Test
    void noBlockCanBeOverlooked() throws IOException {
        for (Page page : Page.all()) {
            assertThat(page.prose())
                    .as("a fence in %s that is indented, unclosed or has options", page)
                    .doesNotContain("```", "~~~");
            assertThat(page.blocks())
                    .allSatisfy(block ->
                            assertThat(block.language()).isIn("java", "json", "mermaid", "sh", "sql", "text", "xml"));
        }
    }

    @TestFactory
    Stream<DynamicTest> examplesDoWhatTheManualSays(@TempDir Path classes) throws IOException {
        List<Example> examples = Page.all().stream()
                .flatMap(page -> page.blocks().stream())
                .filter(block -> block.language().equals("java"))
                .map(Example::new)
                .toList();
        assertThat(examples).isNotEmpty();
        compile(examples, classes);

        return examples.stream()
                .filter(Example::canRun)
                .map(example -> dynamicTest(example.toString(), () -> check(example, classes)));
    }

    private static void compile(List<Example> examples, Path classes) throws IOException {
        JavaCompiler javac = ToolProvider.getSystemJavaCompiler();
        StringWriter errors = new StringWriter();
        try (StandardJavaFileManager files = javac.getStandardFileManager(null, null, UTF_8)) {
            List<String> options = List.of("-proc:none", "-d", classes.toString());
            boolean compiled =
                    javac.getTask(errors, files, null, options, null, examples).call();
            assertThat(compiled).withFailMessage(errors::toString).isTrue();
        }
    }

    private static void check(Example example, Path classes) throws Exception {
        try (URLClassLoader loader =
                new URLClassLoader(new URL[] {classes.toUri().toURL()})) {
            String printed = example.run(loader);
            if (example.isProgram() || example.output() != null) {
                assertThat(printed).as("what %s prints", example).isEqualToNormalizingNewlines(example.output());
            }
        }
    }
}
