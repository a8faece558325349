package dev.sluice.internal.jfr;

import jdk.jfr.FlightRecorder;

/**
 * Stands before every use of an event class. Initializing one starts much of Flight Recorder, which a JVM's first query
 * should not wait for, and fails in a runtime that was linked without it.
 */
public final class Jfr {
    private static final boolean LINKED =
            ModuleLayer.boot().findModule("jdk.jfr").isPresent();

    private Jfr() {}

    /** Whether somebody else has started Flight Recorder. It is one volatile read. */
    public static boolean isStarted() {
        return LINKED && FlightRecorder.isInitialized();
    }
}
