/** A task's stats as a page for a browser. */
@NullMarked
package dev.sluice.internal.profile;

import org.jspecify.annotations.NullMarked;
