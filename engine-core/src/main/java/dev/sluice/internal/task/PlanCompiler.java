package dev.sluice.internal.task;

import static dev.sluice.error.ErrorCode.INVALID_PLAN;
import static dev.sluice.error.ErrorCode.INVALID_STATE;
import static dev.sluice.error.ErrorCode.LIMIT_EXCEEDED;
import static dev.sluice.error.ErrorCode.SOURCE_FAILED;

import dev.sluice.connector.SplitSource;
import dev.sluice.connector.Table;
import dev.sluice.connector.TableSnapshot;
import dev.sluice.error.SluiceException;
import dev.sluice.internal.check.Arguments;
import dev.sluice.internal.check.Failures;
import dev.sluice.internal.driver.AwaitGroups;
import dev.sluice.internal.driver.CompiledPlan;
import dev.sluice.internal.driver.DriverFactory;
import dev.sluice.internal.driver.DriverRoster;
import dev.sluice.internal.driver.NodeInstance;
import dev.sluice.internal.driver.NodeScope;
import dev.sluice.internal.split.ListedSplits;
import dev.sluice.internal.split.SplitFeed;
import dev.sluice.internal.wait.EngineWork;
import dev.sluice.operator.NodeContext;
import dev.sluice.operator.OperatorContext;
import dev.sluice.operator.OperatorFactory;
import dev.sluice.operator.Shared;
import dev.sluice.operator.TaskContext;
import dev.sluice.plan.Commit;
import dev.sluice.plan.Pipeline;
import dev.sluice.plan.PipelineBuilder;
import dev.sluice.plan.PlanFragment;
import dev.sluice.plan.PlanNode;
import dev.sluice.plan.SplitQueue;
import dev.sluice.type.RowType;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Turns a plan into one task's pipelines. It knows no kind of node: each adds its own operators, and this checks that the
 * pipelines fit together. Used once, by the thread that starts the task.
 */
final class PlanCompiler {
    private final TaskEnvironment task;
    private final PlanFragment fragment;
    private final SplitFeed splits;
    private final int maxDrivers;
    private final TaskCommit taskCommit;
    private final List<NodeScope> scopes = new ArrayList<>();
    private final List<DriverFactory> pipelines = new ArrayList<>();
    private final IdentityHashMap<Table, TableSnapshot> snapshots = new IdentityHashMap<>(2);
    private final Set<String> fedInputs = new HashSet<>();

    /** The nodes whose {@code addTo} is under way, innermost first. */
    private final Deque<NodeBuilder> compiling = new ArrayDeque<>();

    PlanCompiler(TaskEnvironment task, PlanFragment fragment, SplitFeed splits, int maxDrivers, TaskCommit taskCommit) {
        this.task = task;
        this.fragment = fragment;
        this.splits = splits;
        this.maxDrivers = maxDrivers;
        this.taskCommit = taskCommit;
    }

    /** It does not throw: after a failure, which goes to {@code onFailure}, the plan is only good for closing. */
    CompiledPlan compile(ResultBuffer results, DriverRoster roster, Consumer<SluiceException> onFailure) {
        try (EngineWork ignored = EngineWork.enter()) {
            try {
                compileWithOutput(fragment.root(), results);
                task.divideMemoryAmong(maxDrivers, pipelinesAtOnce());
            } catch (RuntimeException | Error e) {
                onFailure.accept(Failures.coded(e));
            }
        }
        return new CompiledPlan(task, roster, List.copyOf(scopes), List.copyOf(pipelines), snapshots.values());
    }

    private void compileWithOutput(PlanNode plan, ResultBuffer results) {
        NodeScope output = newScope("Output", null);
        try {
            RowType type = plan.outputType();
            DriverFactory last = DeepStack.call(PlanSize.of(plan), () -> compileRoot(plan, output)).factory;
            last.add(output, "Output", hooked("Output", context -> new ResultSink(context, type, results)));
            // Once the last result is out, whatever still runs is of no use.
            pipelines.forEach(output::addFeeder);
            output.compiled(last, scopes.size() - 1);
        } catch (StackOverflowError e) {
            throw new SluiceException(LIMIT_EXCEEDED, "the plan is too deep for this thread's stack");
        } catch (Throwable e) {
            NodeBuilder failed = compiling.peek();
            throw Failures.at("compiling " + (failed == null ? "the plan" : failed.scope), INVALID_PLAN, e);
        } finally {
            compiling.clear();
        }
    }

    /** It marks its thread as the engine's, since that may not be the one that started the task. */
    private OpenPipeline compileRoot(PlanNode plan, NodeScope output) {
        try (EngineWork ignored = EngineWork.enter()) {
            return compileNode(plan, output);
        }
    }

    /** The one recursion, through each node's {@code addTo}. It is kept bare, since its frame is paid at every level. */
    private OpenPipeline compileNode(PlanNode node, NodeScope parent) {
        NodeBuilder builder = enter(node, parent);
        return leave(builder, node.addTo(builder));
    }

    private NodeBuilder enter(PlanNode node, NodeScope parent) {
        // The output has a scope and is no node, so the number of scopes is the number of this node.
        PlanSize.check(compiling.size() + 1, scopes.size());
        NodeBuilder builder = new NodeBuilder(node, newScope(node.label(), parent));
        compiling.push(builder);
        return builder;
    }

    private OpenPipeline leave(NodeBuilder builder, Pipeline returned) {
        builder.checkCurrent();
        if (!(returned instanceof OpenPipeline output && builder.open.remove(output) && builder.open.isEmpty())) {
            throw new SluiceException(INVALID_PLAN, "a node must return one open pipeline, and end all its others");
        }
        builder.checkGrouping(output);
        builder.scope.compiled(output.factory, scopes.size() - 1);
        compiling.pop();
        return output;
    }

    private int pipelinesAtOnce() {
        long count = 0;
        for (DriverFactory pipeline : pipelines) {
            count += pipeline.isGrouped() ? fragment.concurrentGroups() : 1;
        }
        return (int) Math.min(count, Integer.MAX_VALUE);
    }

    private NodeScope newScope(String label, @Nullable NodeScope parent) {
        NodeScope scope = new NodeScope(scopes.size(), label, parent, task.pool());
        scopes.add(scope);
        return scope;
    }

    private OperatorFactory hooked(String name, OperatorFactory factory) {
        TaskHooks hooks = task.hooks();
        return hooks == TaskHooks.NONE ? factory : context -> hooks.createOperator(name, factory, context);
    }

    private static TableSnapshot takeSnapshot(Table table) {
        try {
            return Objects.requireNonNull(table.snapshot(), "Table.snapshot returned null");
        } catch (Exception e) { // Checked ones too, which code in Scala or Kotlin throws undeclared.
            throw Failures.at("the snapshot of " + table.name(), SOURCE_FAILED, e);
        }
    }

    private final class NodeBuilder implements PipelineBuilder, Ancestry {
        private final PlanNode node;
        private final NodeScope scope;
        private final List<OpenPipeline> open = new ArrayList<>(2);
        private boolean grouped;
        private boolean hasUngroupedSource;
        private boolean startsGroupedPipeline;

        NodeBuilder(PlanNode node, NodeScope scope) {
            this.node = node;
            this.scope = scope;
            this.grouped =
                    node.splitInput().filter(fragment.groupedInputs()::contains).isPresent();
        }

        @Override
        public TaskContext task() {
            return task;
        }

        @Override
        public List<PlanNode> pathToRoot() {
            checkCurrent();
            return compiling.stream().map(builder -> builder.node).toList();
        }

        @Override
        public int maxDrivers() {
            return maxDrivers;
        }

        @Override
        public boolean isGrouped() {
            return grouped;
        }

        @Override
        public Pipeline compile(PlanNode source) {
            checkCurrent();
            OpenPipeline pipeline = compileNode(source, scope);
            open.add(pipeline);
            grouped |= pipeline.isGrouped();
            hasUngroupedSource |= !pipeline.isGrouped();
            return pipeline;
        }

        @Override
        public Pipeline start(int drivers, String name, OperatorFactory source) {
            checkCurrent();
            OpenPipeline pipeline =
                    new OpenPipeline(new DriverFactory(Arguments.upTo("drivers", drivers, maxDrivers), grouped));
            startsGroupedPipeline |= grouped;
            pipelines.add(pipeline.factory);
            open.add(pipeline);
            return pipeline.add(name, source);
        }

        /** Only the root may, since a group that waited for a node above this one would wait for its own end. */
        @Override
        public Pipeline startAfterGroups() {
            checkCurrent();
            if (!grouped || !open.isEmpty() || compiling.size() > 1) {
                throw new SluiceException(
                        INVALID_PLAN, "only a plan's root can wait for all groups, once it has ended a grouped source");
            }
            grouped = false;
            Shared<CompletableFuture<?>> ended = scope.share(false, NodeInstance::groupsEnded);
            return start(1, "AwaitGroups", context -> new AwaitGroups(context.shared(ended)));
        }

        @Override
        public <T extends AutoCloseable> Shared<T> share(Pipeline producer, Function<NodeContext, T> state) {
            checkCurrent();
            return scope.share(producer.isGrouped(), state);
        }

        @Override
        public <T extends AutoCloseable> Shared<T> share(Function<NodeContext, T> state) {
            checkCurrent();
            return scope.share(grouped, state);
        }

        @Override
        public void commitOnFinish(Commit commit) {
            checkCurrent();
            taskCommit.register(scope.toString(), Objects.requireNonNull(commit, "commit"));
        }

        @Override
        public TableSnapshot snapshot(Table table) {
            checkCurrent();
            return snapshots.computeIfAbsent(table, PlanCompiler::takeSnapshot);
        }

        @Override
        public Shared<SplitQueue> listedSplits(Function<OperatorContext, SplitSource> source) {
            checkCurrent();
            return scope.share(grouped, instance -> {
                ListedSplits listed = new ListedSplits(source, instance.task());
                scope.countSplitsWith(listed::expectedCount);
                return listed;
            });
        }

        @Override
        public Shared<SplitQueue> hostSplits() {
            checkCurrent();
            String input = node.splitInput()
                    .orElseThrow(() -> new SluiceException(INVALID_PLAN, "the node has no split input"));
            if (!fedInputs.add(input)) {
                throw new SluiceException(
                        INVALID_PLAN, "two nodes read the split input \"" + input + "\". Rename one.");
            }
            boolean inGroups = fragment.groupedInputs().contains(input);
            scope.countSplitsWith(() -> {
                OptionalLong added = splits.splitCount(input);
                // It has ended for good, perhaps early, and an exchange does so without reporting a split.
                return added.isPresent() && !inGroups && scope.hasRunAndClosed() ? OptionalLong.of(0) : added;
            });
            return scope.share(inGroups, instance -> instance.hostSplits(input));
        }

        /** Groups come and go, so all that they can have from outside is state that is built once and then only read. */
        private void checkGrouping(Pipeline output) {
            if (grouped && !output.isGrouped()) {
                throw new SluiceException(
                        INVALID_PLAN,
                        "a grouped source cannot feed an ungrouped pipeline, as a grouped build side would an ungrouped"
                                + " probe. Group both, or neither.");
            }
            if (startsGroupedPipeline && hasUngroupedSource) {
                throw new SluiceException(
                        INVALID_PLAN,
                        "the rows of an ungrouped source cannot be exchanged into grouped drivers."
                                + " Group all sources of this node, or none.");
            }
        }

        private void checkCurrent() {
            if (compiling.peek() != this) {
                throw new SluiceException(INVALID_STATE, "the builder of " + scope + " was used outside its addTo");
            }
        }
    }

    private final class OpenPipeline implements Pipeline {
        private final DriverFactory factory;

        OpenPipeline(DriverFactory factory) {
            this.factory = factory;
        }

        @Override
        public int driverCount() {
            return factory.driverCount();
        }

        @Override
        public boolean isGrouped() {
            return factory.isGrouped();
        }

        @Override
        public Pipeline add(String name, OperatorFactory operator) {
            factory.add(holder().scope, name, hooked(name, operator));
            return this;
        }

        @Override
        public void end(String name, OperatorFactory sink) {
            add(name, sink);
            NodeBuilder holder = holder();
            holder.open.remove(this);
            holder.scope.addFeeder(factory);
        }

        private NodeBuilder holder() {
            NodeBuilder current = compiling.peek();
            if (current == null || !current.open.contains(this)) {
                throw new SluiceException(INVALID_PLAN, "the pipeline has ended, or belongs to another node");
            }
            return current;
        }
    }
}
