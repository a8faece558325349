package dev.sluice.internal.driver;

import dev.sluice.internal.arbitration.Arbitrator;
import dev.sluice.internal.arbitration.Query;
import dev.sluice.internal.scheduler.Scheduler;

/**
 * Where one task's drivers ask for memory.
 *
 * @param scheduler its group's share of the engine's threads, on which even a serial task spills: its host may not be
 *     stepping it when another query needs the memory
 */
public record TaskMemory(Arbitrator arbitrator, Query query, Scheduler scheduler) {}
