package dev.sluice.internal.window;

import dev.sluice.type.Type;
import java.util.List;
import java.util.function.Function;

/**
 * A window function that has been checked against its source.
 *
 * @param columns those that it reads, besides the window's keys
 * @param readsPeers whether it needs to know which rows are peers
 */
record WindowCall(
        String name, Type type, List<String> columns, boolean readsPeers, Function<Segment, WindowColumn> factory) {}
