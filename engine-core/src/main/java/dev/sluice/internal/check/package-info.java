/** Turns bad arguments and foreign exceptions into coded errors. */
@NullMarked
package dev.sluice.internal.check;

import org.jspecify.annotations.NullMarked;
