/** What built-in plan nodes and operators have in common. */
@NullMarked
package dev.sluice.internal.operator;

import org.jspecify.annotations.NullMarked;
