package dev.sluice.operator;

/**
 * Makes one operator for each driver of a pipeline. It may be called from any thread, and from several at once. It must
 * not wait or allocate pool memory.
 */
@FunctionalInterface
public interface OperatorFactory {
    /** A new operator, which its driver takes over and closes. */
    Operator create(OperatorContext context);
}
