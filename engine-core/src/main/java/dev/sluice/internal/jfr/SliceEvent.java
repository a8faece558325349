package dev.sluice.internal.jfr;

import java.util.function.Supplier;
import jdk.jfr.Description;
import jdk.jfr.Label;
import jdk.jfr.Name;
import jdk.jfr.Threshold;
import org.jspecify.annotations.Nullable;

@Name("dev.sluice.DriverSlice")
@Label("Driver Slice")
@Description("One turn of a driver on a thread, which should last about a millisecond")
@Threshold("10 ms")
public final class SliceEvent extends EngineEvent {
    @Label("Driver")
    @Nullable
    String driver;

    public SliceEvent(long taskId, String taskLabel) {
        super(taskId, taskLabel);
        begin();
    }

    public void finish(Supplier<String> driverName) {
        end();
        if (shouldCommit()) {
            driver = driverName.get();
            commit();
        }
    }
}
