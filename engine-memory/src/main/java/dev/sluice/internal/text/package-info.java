/** Wording that messages share. */
@NullMarked
package dev.sluice.internal.text;

import org.jspecify.annotations.NullMarked;
