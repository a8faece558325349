/** What an operator is, and what the engine gives it. Built-in operators and users' own have the same interface. */
@NullMarked
package dev.sluice.operator;

import org.jspecify.annotations.NullMarked;
