package dev.sluice.internal.driver;

/**
 * What those who record a task's doings know of it.
 *
 * @param traced whether its drivers keep timelines
 */
public record TaskTag(long id, String label, boolean traced) {}
