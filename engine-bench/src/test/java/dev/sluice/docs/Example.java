package dev.sluice.docs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.net.URI;
import java.util.Arrays;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.tools.SimpleJavaFileObject;

/**
 * A Java block of the manual, as a source file whose lines have their numbers in the page. A program, which has a main
 * method, stands as it is. Any other block is a fragment, and becomes a method in a subclass of its page's {@link Fixture}.
 * All are in one package, so a fragment can use the classes of any program.
 */
final class Example extends SimpleJavaFileObject {
    private static final String PACKAGE = "manual";
    private static final Pattern PUBLIC_CLASS = Pattern.compile("(?m)^public (?:final )?class (\\w+)");

    private final Page.Block block;
    private final Class<? extends Fixture> fixture;

    Example(Page.Block block) {
        super(URI.create("manual:/" + block + "/" + simpleName(block) + ".java"), Kind.SOURCE);
        this.block = block;
        this.fixture = Fixtures.of(block.page());
    }

    boolean isProgram() {
        return block.code().contains("void main(");
    }

    boolean canRun() {
        return isProgram() || !fixture.isAnnotationPresent(Fixture.NotRun.class);
    }

    /** What the page says that it prints, or null. */
    String output() {
        return block.output();
    }

    @Override
    public CharSequence getCharContent(boolean ignoreEncodingErrors) {
        String head = "package " + PACKAGE + ";";
        String code = "\n".repeat(block.line()) + block.code();
        if (isProgram()) {
            return head + code;
        }
        // The "if" lets a fragment end in a return statement, or not.
        return String.join(
                " ",
                head,
                imports(),
                "public class " + simpleName(block) + " extends " + fixture.getCanonicalName() + " {",
                "public " + simpleName(block) + "() throws Exception {}",
                "protected Object run() throws Exception { if (true) {" + code + "} return null; } }");
    }

    /** Returns what it printed. */
    String run(ClassLoader compiled) throws Exception {
        Class<?> type = compiled.loadClass(PACKAGE + "." + simpleName(block));
        ByteArrayOutputStream output = new ByteArrayOutputStream();
        PrintStream console = System.out;
        System.setOut(new PrintStream(output, true, UTF_8));
        try {
            if (isProgram()) {
                type.getMethod("main", String[].class).invoke(null, (Object) new String[0]);
            } else {
                try (Fixture fragment = (Fixture) type.getConstructor().newInstance()) {
                    fragment.runInPlace();
                }
            }
        } finally {
            System.setOut(console);
        }
        return output.toString(UTF_8);
    }

    @Override
    public String toString() {
        return block.toString();
    }

    private String imports() {
        return Stream.of(Fixture.class, fixture)
                .map(type -> type.getAnnotation(Fixture.Imports.class))
                .flatMap(imports -> Stream.of(
                        Arrays.stream(imports.packagesOf()).map(Class::getPackageName),
                        Arrays.stream(imports.membersOf()).map(type -> "static " + type.getName()),
                        Arrays.stream(imports.membersOfPrograms()).map(name -> "static " + PACKAGE + "." + name)))
                .flatMap(names -> names.map(name -> "import " + name + ".*;"))
                .collect(joining(" "));
    }

    private static String simpleName(Page.Block block) {
        Matcher declared = PUBLIC_CLASS.matcher(block.code());
        return declared.find() ? declared.group(1) : block.toString().replaceAll("\\W", "_");
    }
}
