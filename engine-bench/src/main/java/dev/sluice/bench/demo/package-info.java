/** A small program that uses Sluice as an application would. */
@NullMarked
package dev.sluice.bench.demo;

import org.jspecify.annotations.NullMarked;
