package dev.sluice.internal.profile;

import static dev.sluice.fixture.Nodes.after;
import static dev.sluice.fixture.Nodes.numbers;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.batch.Batch;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.fixture.Nodes;
import dev.sluice.fixture.Numbers;
import dev.sluice.fixture.Relay;
import dev.sluice.fixture.TestEngine;
import dev.sluice.operator.BlockingReason;
import dev.sluice.plan.PlanNode;
import dev.sluice.task.Task;
import dev.sluice.task.TaskOptions;
import java.security.MessageDigest;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ProfilePageTest {
    private static final String NOTES = "//p[@class='note']";

    @RegisterExtension
    final TestEngine engine = new TestEngine();

    @Test
    void aSerialTaskShowsItsNodesAndItsOneDriver() throws Exception {
        Task task = traced(numbers(1200));
        task.toRows();

        Page page = Page.of(task);

        assertThat(page.texts("//h1/span")).containsExactly("finished");
        assertThat(page.texts("//foreignObject//b")).hasSize(2).contains("Source");
        assertThat(page.texts("//div[@class='rows']")).containsExactly("1,200 rows", "1,200 rows");
        assertThat(page.texts("//tbody[@id='node-1']/tr/td[6]")).containsExactly("1,200");
        assertThat(page.texts("//path[@class='on_thread']/title"))
                .singleElement()
                .asString()
                .startsWith("driver 0, running");
        assertThat(page.texts(NOTES)).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void waitsAreNamedByTheirReasonWithOrWithoutATrace(boolean isTraced) throws Exception {
        Task task = engine.stepped(
                after(new CompletableFuture<>(), BlockingReason.JOIN_BUILD),
                TaskOptions.builder().trace(isTraced));
        task.start(3);
        engine.runUntilIdle();

        Page page = Page.of(task);

        assertThat(page.texts("//h1/span")).containsExactly("running");
        assertThat(page.texts("//li/text()")).containsExactly("running", "queued", "blocked: join build");
        assertThat(page.texts(NOTES + "[contains(., 'not traced')]")).hasSize(isTraced ? 0 : 1);
    }

    @Test
    void aFailedTaskShowsItsCodeAndNoData() throws Exception {
        Task task = traced(Nodes.source(context -> {
            throw SluiceException.withData(ErrorCode.INVALID_ARGUMENT, "no good", "secret");
        }));
        task.start(1);
        engine.runUntilIdle();

        Page page = Page.of(task);

        assertThat(page.texts("//h1/span")).containsExactly("failed");
        assertThat(page.texts("//h1/code")).containsExactly("INVALID_ARGUMENT");
        assertThat(page.texts("//*[contains(., 'secret')]")).isEmpty();
    }

    @Test
    void theSourceThatGaveMostRowsLiesBelowItsNodeAndALongLabelGetsRoom() throws Exception {
        PlanNode few = numbers(2);
        PlanNode many = numbers(5);
        Task task = traced(new Nodes.Custom("Join[" + "key = other, ".repeat(4) + "]", List.of(few, many), builder -> {
            builder.compile(few).end("Build", context -> new Relay() {
                @Override
                public void addInput(Batch batch) {
                    batch.close();
                }
            });
            return builder.compile(many).add("Probe", context -> new Relay());
        }));
        task.toRows();

        Page page = Page.of(task);

        assertThat(page.texts("//foreignObject[@x > 0]//div[@class='rows']")).containsExactly("2 rows");
        assertThat(page.texts("//foreignObject/@height")).containsExactly("76", "76", "90", "62");
    }

    @Test
    void aTaskThatHasNotStartedSaysSo() throws Exception {
        assertThat(Page.of(traced(numbers(1))).texts(NOTES))
                .singleElement()
                .asString()
                .contains("has not started");
    }

    @ParameterizedTest
    @ValueSource(strings = {"</style><script>alert(1)</script>", "\" onload=\"x' &amp; <!--]]>", "größe 日本語 😀 עברית"})
    void namesStayText(String name) throws Exception {
        PlanNode plan = new Nodes.Custom(
                name,
                List.of(),
                builder -> builder.start(1, name, context -> {
                    context.count(name, 7);
                    return new Numbers(context, 1);
                }));
        Task task = engine.stepped(plan, TaskOptions.builder().trace(true).label(name));
        task.toRows();

        Page page = Page.of(task);

        assertThat(page.texts("//*[@id='label']")).containsExactly(name);
        assertThat(page.texts("//foreignObject//b")).contains(name);
        assertThat(page.texts("//tbody[@id='node-1']//td[1]/*")).containsExactly("#1 " + name, name + " 7");
        assertThat(page.texts("//script | //@onload | //comment()")).isEmpty();
    }

    @Test
    void whatHasNoGlyphIsReplacedAndALongTextIsCut() throws Exception {
        Task task = engine.stepped(numbers(1), TaskOptions.builder().label("\0\033\uD800\u202E" + "😀".repeat(20_000)));

        assertThat(Page.of(task).texts("//*[@id='label']"))
                .containsExactly("\uFFFD".repeat(4) + "😀".repeat(9_996) + "…");
    }

    @Test
    void thePolicyAllowsTheStyleSheetAndNothingElse() throws Exception {
        Task task = traced(numbers(1));
        task.toRows();

        Page page = Page.of(task);

        byte[] digest = MessageDigest.getInstance("SHA-256")
                .digest(page.texts("//style").get(0).getBytes(UTF_8));
        assertThat(page.texts("//meta[@http-equiv='Content-Security-Policy']/@content"))
                .containsExactly("default-src 'none'; base-uri 'none'; form-action 'none'; style-src 'sha256-"
                        + Base64.getEncoder().encodeToString(digest) + "'");
        assertThat(page.texts("//@style | //@src")).isEmpty();
        assertThat(page.texts("//@href")).isNotEmpty().isSubsetOf("#node-0", "#node-1");
    }

    @Test
    void hundredsOfDriversShareLanes() throws Exception {
        Task task = traced(after(new CompletableFuture<>(), BlockingReason.SOURCE));
        task.start(999);
        engine.runUntilIdle();

        Page page = Page.of(task);

        assertThat(page.texts(NOTES)).containsExactly("Up to 4 drivers share a lane.");
        assertThat(page.texts("//path/title").stream()
                        .map(title -> title.split(",", -1)[0])
                        .distinct())
                .hasSize(250)
                .startsWith("drivers 0 to 3")
                .endsWith("drivers 996 to 998");
    }

    @Test
    void aDeepPlanIsCutInThePictureAndWholeInTheTable() throws Exception {
        PlanNode plan = numbers(1);
        for (int depth = 1; depth < 1000; depth++) {
            plan = Nodes.step(plan, context -> new Relay());
        }
        Task task = traced(plan);
        task.toRows();

        Page page = Page.of(task);

        assertThat(page.texts("//foreignObject")).hasSize(200);
        assertThat(page.texts("//*[@id='plan']//text")).containsExactly("1 source not drawn");
        assertThat(page.texts(NOTES)).containsExactly("The 200 of 1,001 nodes that are nearest the root.");
        assertThat(page.texts("//tbody")).hasSize(1001);
    }

    private Task traced(PlanNode plan) {
        return engine.stepped(plan, TaskOptions.builder().trace(true));
    }
}
