package dev.sluice.internal.jfr;

import jdk.jfr.Category;
import jdk.jfr.Event;
import jdk.jfr.Label;
import jdk.jfr.StackTrace;

/** What all events have: their task. Each begins when it is made. One thread at a time. */
@Category("Sluice")
@StackTrace(false)
abstract class EngineEvent extends Event {
    @Label("Task Id")
    long taskId;

    @Label("Task Label")
    String taskLabel;

    EngineEvent(long taskId, String taskLabel) {
        this.taskId = taskId;
        this.taskLabel = taskLabel;
    }
}
