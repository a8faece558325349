/** Errors that a program can switch on. */
@NullMarked
package dev.sluice.error;

import org.jspecify.annotations.NullMarked;
