package dev.sluice.docs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** Compiles and runs each Java block of the manual that has a main method, and compares with the text block after it. */
class ManualExamplesTest {
    private static final Pattern BLOCK = Pattern.compile("```(\\w*)\n(.*?)```", Pattern.DOTALL);
    private static final Pattern CLASS = Pattern.compile("^public (?:final )?class (\\w+)", Pattern.MULTILINE);

    @TestFactory
    List<DynamicTest> examplesPrintWhatTheManualSays(@TempDir Path folder) throws IOException {
        List<DynamicTest> tests = new ArrayList<>();
        try (Stream<Path> pages = Files.list(Path.of("..", "docs"))) {
            for (Path page : pages.filter(path -> path.toString().endsWith(".md"))
                    .sorted()
                    .toList()) {
                Matcher blocks = BLOCK.matcher(Files.readString(page).replace("\r\n", "\n"));
                while (blocks.find()) {
                    String source = blocks.group(2);
                    if (blocks.group(1).equals("java") && source.contains("void main(")) {
                        assertThat(blocks.find())
                                .as("the output of an example in %s", page)
                                .isTrue();
                        String expected = blocks.group(2);
                        tests.add(dynamicTest(
                                page.getFileName().toString(),
                                () -> assertThat(run(source, folder)).isEqualToNormalizingNewlines(expected)));
                    }
                }
            }
        }
        assertThat(tests).isNotEmpty();
        return tests;
    }

    private static String run(String source, Path parent) throws Exception {
        Matcher declaration = CLASS.matcher(source);
        assertThat(declaration.find()).as("a public class").isTrue();
        Path folder = Files.createTempDirectory(parent, "example");
        Path file = Files.writeString(folder.resolve(declaration.group(1) + ".java"), source);
        ByteArrayOutputStream output = new ByteArrayOutputStream();
        int status = ToolProvider.getSystemJavaCompiler()
                .run(null, output, output, "-proc:none", "-encoding", "UTF-8", file.toString());
        assertThat(status).as(output.toString(UTF_8)).isZero();

        PrintStream console = System.out;
        System.setOut(new PrintStream(output, true, UTF_8));
        try (URLClassLoader loader =
                new URLClassLoader(new URL[] {folder.toUri().toURL()})) {
            loader.loadClass(declaration.group(1))
                    .getMethod("main", String[].class)
                    .invoke(null, (Object) new String[0]);
        } finally {
            System.setOut(console);
        }
        return output.toString(UTF_8);
    }
}
