package dev.sluice.internal.jfr;

import dev.sluice.operator.BlockingReason;
import java.util.function.Supplier;
import jdk.jfr.Description;
import jdk.jfr.Label;
import jdk.jfr.Name;
import jdk.jfr.Threshold;
import org.jspecify.annotations.Nullable;

@Name("dev.sluice.DriverWait")
@Label("Driver Wait")
@Description("A driver that is blocked, and has no thread. The event's thread is the one that ended the wait")
@Threshold("10 ms")
public final class WaitEvent extends EngineEvent {
    @Label("Driver")
    @Nullable
    String driver;

    @Label("Operator")
    @Nullable
    String operator;

    @Label("Reason")
    @Nullable
    String reason;

    public WaitEvent(long taskId, String taskLabel) {
        super(taskId, taskLabel);
        begin();
    }

    public void finish(Supplier<String> driverName, Supplier<String> operatorName, BlockingReason why) {
        end();
        if (shouldCommit()) {
            driver = driverName.get();
            operator = operatorName.get();
            reason = why.name();
            commit();
        }
    }
}
