/** The way from a public expression to its syntax tree. */
@NullMarked
package dev.sluice.internal.tree;

import org.jspecify.annotations.NullMarked;
