package dev.sluice.internal.loop;

import java.util.List;
import java.util.function.Consumer;

/**
 * A compiled {@link Shape}. It keeps no state, so all drivers share it.
 *
 * @param slots where each of the program's totals is among those of a group; totals that are sure to be equal are one
 * @param operations what combines the values in each slot
 */
record Loop(Consumer<Operands> code, List<Integer> slots, List<Operation> operations) {}
