/** Measures what the runtime promises: cheap waiting, quick wake-ups, prompt cancels and fairness. */
@NullMarked
package dev.sluice.bench.runtime;

import org.jspecify.annotations.NullMarked;
