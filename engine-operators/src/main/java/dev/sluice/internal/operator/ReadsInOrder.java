package dev.sluice.internal.operator;

/** A plan node whose answer is right only if each driver of its source gives its rows in order, which it keeps. */
public interface ReadsInOrder {}
