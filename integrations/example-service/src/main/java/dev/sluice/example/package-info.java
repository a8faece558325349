/** A small HTTP analytics service, to read and to copy from. Start at {@link dev.sluice.example.SalesService}. */
@NullMarked
package dev.sluice.example;

import org.jspecify.annotations.NullMarked;
