package dev.sluice.internal.operator;

/** A plan node whose answer is right only if each driver of its source gives its rows in order, which it keeps. */
public interface ReadsInOrder {
    /** False for a node that has an unordered form too, and is in it. */
    default boolean needsOrder() {
        return true;
    }
}
