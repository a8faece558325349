/** What a plan is, and how each of its nodes adds operators to a task's pipelines. */
@NullMarked
package dev.sluice.plan;

import org.jspecify.annotations.NullMarked;
