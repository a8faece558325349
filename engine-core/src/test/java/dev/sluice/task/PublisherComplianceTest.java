package dev.sluice.task;

import static dev.sluice.fixture.Nodes.numbers;
import static dev.sluice.fixture.Nodes.source;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.sluice.Engine;
import dev.sluice.batch.Batch;
import dev.sluice.plan.PlanNode;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Flow;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.reactivestreams.tck.TestEnvironment;
import org.reactivestreams.tck.flow.FlowPublisherVerification;

/**
 * The Reactive Streams TCK. It is written for TestNG, so its tests are called from here, where one that skips itself
 * fails. Its optional tests are left out: they ask for many subscribers, and skip themselves when they fail.
 */
class PublisherComplianceTest {
    /** A signal that is due ends the wait when it comes, so a long one costs nothing. */
    private static final long SIGNAL_MILLIS = 30_000;

    /** How long a signal that must not come is watched for. A slow machine can only make this more lenient. */
    private static final long SILENCE_MILLIS = 30;

    private static final long GARBAGE_MILLIS = 500;

    /** This test sleeps through the whole wait for a signal, and expects none. */
    private static final String SLEEPER = "required_spec317_mustNotSignalOnErrorWhenPendingAboveLongMaxValue";

    private static final long SLEEPER_MILLIS = 2_000;

    @TestFactory
    Stream<DynamicTest> thePublisherKeepsTheRules() {
        List<Method> tests = Arrays.stream(Kit.class.getMethods())
                .filter(method -> method.getName().matches("(required|stochastic)_.*"))
                .sorted(Comparator.comparing(Method::getName))
                .toList();
        assertThat(tests).hasSize(23);
        return tests.stream().map(test -> dynamicTest(test.getName(), () -> run(test)));
    }

    private static void run(Method test) throws Throwable {
        long signalMillis = test.getName().equals(SLEEPER) ? SLEEPER_MILLIS : SIGNAL_MILLIS;
        ExecutorService host = Executors.newFixedThreadPool(2);
        try (Engine engine = Engine.builder().threads(2).build()) {
            try {
                Kit kit = new Kit(new TestEnvironment(signalMillis, SILENCE_MILLIS, SILENCE_MILLIS), engine, host);
                kit.setUp();
                test.invoke(kit);
            } catch (InvocationTargetException e) {
                throw e.getCause();
            } finally {
                // No batch may be on its way to a subscriber when the engine looks for leaks.
                host.shutdown();
                assertThat(host.awaitTermination(SIGNAL_MILLIS, TimeUnit.MILLISECONDS))
                        .isTrue();
            }
        }
    }

    private static final class Kit extends FlowPublisherVerification<Batch> {
        private final Engine engine;
        private final ExecutorService host;

        Kit(TestEnvironment environment, Engine engine, ExecutorService host) {
            super(environment, GARBAGE_MILLIS);
            this.engine = engine;
            this.host = host;
        }

        @Override
        public Flow.Publisher<Batch> createFlowPublisher(long batches) {
            return publish(numbers(batches));
        }

        @Override
        public Flow.Publisher<Batch> createFailedFlowPublisher() {
            return publish(source(context -> {
                throw new IllegalStateException("broken");
            }));
        }

        private Flow.Publisher<Batch> publish(PlanNode plan) {
            TaskOptions options = TaskOptions.builder().resultBufferBytes(1024).build();
            Flow.Publisher<Batch> publisher =
                    engine.newTask(plan, options).start(1).toPublisher(host);
            return subscriber -> publisher.subscribe(subscriber == null ? null : new Closing(subscriber));
        }
    }

    /** The kit's subscribers do not know that a batch must be closed. */
    private record Closing(Flow.Subscriber<? super Batch> kit) implements Flow.Subscriber<Batch> {
        @Override
        public void onSubscribe(Flow.Subscription subscription) {
            kit.onSubscribe(subscription);
        }

        @Override
        public void onNext(Batch batch) {
            batch.close();
            kit.onNext(batch);
        }

        @Override
        public void onError(Throwable error) {
            kit.onError(error);
        }

        @Override
        public void onComplete() {
            kit.onComplete();
        }
    }
}
