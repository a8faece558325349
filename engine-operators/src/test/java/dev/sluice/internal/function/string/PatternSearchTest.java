package dev.sluice.internal.function.string;

import static dev.sluice.dsl.Expressions.call;
import static dev.sluice.dsl.Expressions.col;
import static dev.sluice.dsl.PlanBuilder.scan;
import static dev.sluice.testing.PlanAssert.assertPlan;
import static dev.sluice.testing.PlanAssert.row;
import static dev.sluice.type.Type.VARCHAR;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.re2j.Pattern;
import dev.sluice.internal.memory.Pool;
import dev.sluice.internal.vector.BytesVector;
import dev.sluice.internal.vector.Vectors;
import dev.sluice.table.MemoryTable;
import dev.sluice.type.RowType;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The searches that work on a batch at a time give the answers of RE2/J on each row. */
class PatternSearchTest {
    private static final List<String> ATOMS = List.of(
            "a", "b", "B", ".", "é", "\\.", "\\d", "\\W", "\\n", "[ab]", "[^a]", "[]a]", "[[:upper:]1]", "^", "$");
    private static final List<String> REPEATS = List.of("", "", "", "*", "+", "?", "+?", "{2}", "{0}", "{1,}", "{0,2}");

    private final Random random = new Random(1);

    @Test
    void anAutomatonDecidesEveryAsciiTextAsTheMatcherDoes() {
        List<String> texts =
                Stream.generate(() -> text("aaabbB1.\né", 7)).limit(101).toList();
        int built = 0;
        try (BytesVector vector = (BytesVector) Vectors.of(Pool.standalone("test"), VARCHAR, texts)) {
            long[] starts = IntStream.range(0, texts.size())
                    .mapToLong(vector::addressAt)
                    .toArray();
            int[] lengths =
                    IntStream.range(0, texts.size()).map(vector::lengthAt).toArray();
            long[] answers = new long[texts.size()];
            for (int trial = 0; trial < 1000; trial++) {
                String pattern = (trial % 7 == 0 ? "(?i)" : "") + pattern(2) + (trial % 4 == 0 ? "$" : "");
                int options =
                        List.of(0, Pattern.DOTALL, Pattern.CASE_INSENSITIVE).get(trial % 3);
                RegexAutomaton automaton = RegexAutomaton.of(pattern, options);
                if (automaton != null) {
                    built++;
                    automaton.answer(starts, lengths, 0, texts.size(), answers);
                    checkAnswers(Pattern.compile(pattern, options), texts, answers);
                }
            }
        }
        assertThat(built).isGreaterThan(950);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"\\bx", "a(?i)b", "(?m)^a", "\\Qa\\E", "\\x41", "a{x", "[+-[:]x:]]", "a[ab]{12}c", "a{300}"})
    void aPatternThatIsUnusualOrLargeHasNoAutomaton(String pattern) {
        assertThat(RegexAutomaton.of(pattern, 0)).isNull();
    }

    @Test
    void noMatchRunsFromOneRowIntoTheNext() {
        List<List<Object>> rows = new ArrayList<>(List.of(row((Object) null)));
        List<List<Object>> expected = new ArrayList<>(List.of(row(null, null, null, null)));
        for (int i = 0; i < 1100; i++) {
            String text = text("aabbcdé", 24);
            rows.add(row(text));
            expected.add(row(text, text.contains("abb"), text.matches(".*a.*bc.d.*"), text.matches(".*a[bé]+c")));
        }
        try (MemoryTable table = MemoryTable.ofRows(RowType.of("text", VARCHAR), rows)) {
            assertPlan(scan(table)
                            .project(
                                    col("text"),
                                    col("text").like("%abb%").as("one"),
                                    col("text").like("%a%bc_d%").as("two"),
                                    call("regexp_like", col("text"), "a[bé]+c$").as("three")))
                    .onLargeInput()
                    .returnsRows(expected);
        }
    }

    private static void checkAnswers(Pattern pattern, List<String> texts, long[] answers) {
        for (int i = 0; i < texts.size(); i++) {
            String text = texts.get(i);
            if (answers[i] != RegexAutomaton.UNDECIDED || !(text.isEmpty() || text.contains("é"))) {
                assertThat(answers[i])
                        .as("%s in %s", pattern, text)
                        .isEqualTo(pattern.matcher(text).find() ? 1 : 0);
            }
        }
    }

    private String pattern(int depth) {
        StringBuilder pattern = new StringBuilder();
        for (int parts = 1 + random.nextInt(3); parts > 0; parts--) {
            boolean nests = depth > 0 && random.nextInt(4) == 0;
            pattern.append(nests ? pick(List.of("(", "(?:")) + pattern(depth - 1) + ")" : pick(ATOMS))
                    .append(pick(REPEATS))
                    .append(random.nextInt(8) == 0 ? "|" : "");
        }
        return pattern.toString();
    }

    private String text(String alphabet, int longest) {
        StringBuilder text = new StringBuilder();
        random.ints(random.nextInt(longest + 1), 0, alphabet.length()).forEach(i -> text.append(alphabet.charAt(i)));
        return text.toString();
    }

    private String pick(List<String> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
