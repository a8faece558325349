package dev.sluice.flight;

import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** The threads and timers of a server or a client. They are daemons, and end when they have been idle for a minute. */
final class Threads extends ScheduledThreadPoolExecutor {
    /** What is left to do at a close takes no time, unless a thread is stuck on a disk or in a host's continuation. */
    static final int CLOSE_SECONDS = 10;

    Threads(String name, int count) {
        super(count, job -> {
            Thread thread = new Thread(job, name);
            thread.setDaemon(true);
            return thread;
        });
        setKeepAliveTime(1, TimeUnit.MINUTES);
        allowCoreThreadTimeOut(true);
        setRemoveOnCancelPolicy(true);
        setExecuteExistingDelayedTasksAfterShutdownPolicy(false);
    }

    /** Drops the timers, and waits for the jobs that are due. An interrupt ends the wait, and stays set. */
    void finish() {
        shutdown();
        try {
            awaitTermination(CLOSE_SECONDS, TimeUnit.SECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
