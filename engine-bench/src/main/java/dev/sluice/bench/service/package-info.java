/** Puts the example service under load, from another process, and checks every answer. */
@NullMarked
package dev.sluice.bench.service;

import org.jspecify.annotations.NullMarked;
