package dev.sluice.internal.task;

/**
 * About the most bytes that one queue between pipelines should hold. Every task has it as an attribute, which is final
 * once the plan is compiled.
 */
public record QueueShare(long bytes) {}
