/** Who runs next, and on which thread. */
@NullMarked
package dev.sluice.internal.scheduler;

import org.jspecify.annotations.NullMarked;
