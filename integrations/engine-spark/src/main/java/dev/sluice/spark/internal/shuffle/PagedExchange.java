package dev.sluice.spark.internal.shuffle;

import dev.sluice.spark.internal.rows.HeapBatch;
import java.lang.reflect.Constructor;
import org.apache.spark.sql.catalyst.plans.physical.HashPartitioning;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.exchange.ShuffleExchangeExec;
import org.codehaus.commons.compiler.CompileException;
import org.codehaus.janino.SimpleCompiler;

/**
 * Makes Spark's exchange with a {@link PagedShuffle} in place of its shuffle of rows.
 *
 * <p>That takes a subclass, and javac refuses every subclass of an exchange: Scala gave it a final method whose erased
 * return type does not fit the one that it overrides. The JVM has no objection, so Janino, which Spark ships, compiles it.
 */
public final class PagedExchange {
    /** Spark copies nodes through this constructor. It may also send them to executors, which lack the class and never run it. */
    private static final String SOURCE = """
            import dev.sluice.spark.internal.shuffle.PagedShuffle;
            import org.apache.spark.ShuffleDependency;
            import org.apache.spark.rdd.RDD;
            import org.apache.spark.sql.catalyst.plans.logical.Statistics;
            import org.apache.spark.sql.catalyst.plans.physical.Partitioning;
            import org.apache.spark.sql.execution.ShufflePartitionSpec;
            import org.apache.spark.sql.execution.SparkPlan;
            import org.apache.spark.sql.execution.exchange.ShuffleExchangeExec;
            import org.apache.spark.sql.execution.exchange.ShuffleOrigin;

            public final class PagedExchangeExec extends ShuffleExchangeExec {
                private final PagedShuffle shuffle = new PagedShuffle(this);

                public PagedExchangeExec(Partitioning to, SparkPlan child, ShuffleOrigin origin, scala.Option bytes, boolean pipelined) {
                    super(to, child, origin, bytes, pipelined);
                }

                public ShuffleExchangeExec withNewChildInternal(SparkPlan child) {
                    return new PagedExchangeExec(outputPartitioning(), child, shuffleOrigin(), advisoryPartitionSize(), pipelined());
                }

                protected Object writeReplace() {
                    return copy(outputPartitioning(), (SparkPlan) children().head(), shuffleOrigin(), advisoryPartitionSize(), pipelined());
                }

                public String nodeName() { return "PagedExchange"; }
                public scala.collection.immutable.Map metrics() { return shuffle.metrics(super.metrics()); }
                public RDD inputRDD() { return shuffle.dependency().rdd(); }
                public ShuffleDependency shuffleDependency() { return shuffle.dependency(); }
                public Statistics runtimeStatistics() { return shuffle.statistics(super.runtimeStatistics()); }
                public RDD getShuffleRDD(ShufflePartitionSpec[] parts) { return shuffle.rows(super.getShuffleRDD(parts)); }
                public RDD doExecute() { return shuffle.rows(super.doExecute()); }
            }
            """;

    private static final Constructor<?> CONSTRUCTOR = compile();

    private PagedExchange() {}

    /**
     * Spark compares checksums of records to learn that a retried task gave other rows. The same rows may make other pages,
     * so pages have no such checksum, and are not for a stage whose rows depend on chance.
     */
    public static boolean canReplace(ShuffleExchangeExec exchange) {
        return exchange.outputPartitioning() instanceof HashPartitioning
                && !exchange.pipelined()
                && exchange.deterministic();
    }

    /** The child must give {@link HeapBatch}es. */
    public static SparkPlan of(ShuffleExchangeExec exchange, SparkPlan child) {
        try {
            return (SparkPlan) CONSTRUCTOR.newInstance(
                    exchange.outputPartitioning(),
                    child,
                    exchange.shuffleOrigin(),
                    exchange.advisoryPartitionSize(),
                    exchange.pipelined());
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("cannot make a paged exchange", e);
        }
    }

    private static Constructor<?> compile() {
        SimpleCompiler compiler = new SimpleCompiler();
        compiler.setParentClassLoader(PagedExchange.class.getClassLoader());
        try {
            compiler.cook(SOURCE);
            return compiler.getClassLoader().loadClass("PagedExchangeExec").getConstructors()[0];
        } catch (CompileException | ClassNotFoundException e) {
            throw new LinkageError("the plugin does not fit this version of Spark", e);
        }
    }
}
