package dev.sluice.internal.filter;

/** A column filter of the engine's own that brings its kernel with it. Thread-safe. */
public interface SelectorFactory {
    RowSelector newSelector();
}
