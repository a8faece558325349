package dev.sluice.formats.internal.write;

import static dev.sluice.error.ErrorCode.INVALID_PLAN;

import dev.sluice.dsl.PlanBuilder;
import dev.sluice.error.SluiceException;
import dev.sluice.plan.Pipeline;
import dev.sluice.plan.PipelineBuilder;
import dev.sluice.plan.PlanNode;
import dev.sluice.type.RowType;
import dev.sluice.type.Type;
import java.nio.file.Path;
import java.util.List;

/** Writes all rows of its source to one file, and gives their number. It cannot drain: half a file is no answer. */
public final class WriteNode implements PlanNode {
    static final RowType OUTPUT = RowType.of("rows", Type.BIGINT);

    private final PlanNode source;
    private final Encoder.Factory encoders;
    private final Path target;

    public WriteNode(PlanNode source, Encoder.Factory encoders, Path target) {
        encoders.check(source.outputType());
        this.source = PlanBuilder.from(source).gather().build();
        this.encoders = encoders;
        this.target = target;
    }

    @Override
    public RowType outputType() {
        return OUTPUT;
    }

    @Override
    public List<PlanNode> sources() {
        return List.of(source);
    }

    @Override
    public String label() {
        return "Write[" + target + "]";
    }

    @Override
    public Pipeline addTo(PipelineBuilder builder) {
        Pipeline input = builder.compile(source);
        if (input.isGrouped()) {
            throw new SluiceException(
                    INVALID_PLAN, "each split group would write the same file. Run the task without groups.");
        }
        FileSink file = new FileSink(new StagedFile(target), builder.task());
        builder.commitOnFinish(file);
        return input.add("Write", context -> new WriteOperator(context, source.outputType(), encoders, file));
    }
}
