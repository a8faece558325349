/** Many random tasks at once, under random faults and interference. */
@NullMarked
package dev.sluice.stress.soak;

import org.jspecify.annotations.NullMarked;
