/** What the test kit and the engine's own tests run on: modes, faults, and the checks of what a task leaves behind. */
@NullMarked
package dev.sluice.internal.testing;

import org.jspecify.annotations.NullMarked;
