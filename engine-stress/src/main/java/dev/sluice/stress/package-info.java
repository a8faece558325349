/** The command line of engine-stress.jar. */
@NullMarked
package dev.sluice.stress;

import org.jspecify.annotations.NullMarked;
