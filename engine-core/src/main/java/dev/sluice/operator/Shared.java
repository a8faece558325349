package dev.sluice.operator;

/**
 * Names state that drivers share, such as a join bridge or an exchange's queues. A plan node declares it while it is
 * compiled, and its operators get the state itself from {@link OperatorContext#shared}. Immutable;
 * implemented by the engine.
 *
 * @param <T> the state
 */
@SuppressWarnings("unused")
public interface Shared<T> {}
