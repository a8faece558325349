/** What every join algorithm does with the rows that its keys bring together. */
@NullMarked
package dev.sluice.internal.join.match;

import org.jspecify.annotations.NullMarked;
