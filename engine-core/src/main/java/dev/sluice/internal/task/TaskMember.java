package dev.sluice.internal.task;

import dev.sluice.error.SluiceException;
import dev.sluice.internal.arbitration.Member;
import dev.sluice.internal.driver.DriverSurvey;
import dev.sluice.internal.wait.TaskLock;
import java.util.OptionalLong;
import java.util.concurrent.Executor;

/** Answers the memory arbitrator for one task. Thread-safe. */
final class TaskMember implements Member {
    private final TaskEnvironment task;
    private final Funnel funnel;
    private final Executor closer;

    TaskMember(TaskEnvironment task, Funnel funnel, Executor closer) {
        this.task = task;
        this.funnel = funnel;
        this.closer = closer;
    }

    @Override
    public Survey survey() {
        Funnel.Run run;
        DriverSurvey drivers;
        try (TaskLock.Held held = task.control().gate().lock().acquire()) {
            OptionalLong endingSince = funnel.endingSince(held);
            if (endingSince.isPresent()) {
                boolean stuck = System.nanoTime() - endingSince.getAsLong() > LONG_CALL_NANOS;
                return new Survey(stuck ? Activity.STUCK : Activity.ENDING, 0, null);
            }
            run = funnel.run(held);
            if (run == null) {
                return new Survey(Activity.IDLE, 0, null);
            }
            drivers = new DriverSurvey(held, run.drivers(), run.serial());
        }
        return drivers.finish(run.results().firstBlockNumber() != ResultBuffer.EMPTY, task.canSpill());
    }

    @Override
    public void evict(SluiceException error) {
        funnel.expire(task.canSpill() ? error : error.in(task.name() + ", for which spilling is off"), closer);
    }
}
