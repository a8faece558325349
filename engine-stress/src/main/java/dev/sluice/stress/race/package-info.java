/** Races between two threads on the engine's real classes, and the runner that judges them. */
@NullMarked
package dev.sluice.stress.race;

import org.jspecify.annotations.NullMarked;
