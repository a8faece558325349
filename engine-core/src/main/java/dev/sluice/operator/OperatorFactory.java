package dev.sluice.operator;

/** Makes one operator for each driver of a pipeline. It must not wait or allocate pool memory. */
@FunctionalInterface
public interface OperatorFactory {
    Operator create(OperatorContext context);
}
