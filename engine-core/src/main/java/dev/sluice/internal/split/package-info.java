/** The queues that hand splits to scans. */
@NullMarked
package dev.sluice.internal.split;

import org.jspecify.annotations.NullMarked;
