package dev.sluice.operator;

import dev.sluice.memory.MemoryPool;

/** What the state that a plan node's drivers share is made with. Thread-safe; implemented by the engine. */
public interface NodeContext {
    /** The task that the state belongs to. */
    TaskContext task();

    /** The plan node's pool, above those of its operators. */
    MemoryPool memory();
}
