/** Plans whose answers are known, the tables that they scan, and the audit of what a task leaves behind. */
@NullMarked
package dev.sluice.stress.workload;

import org.jspecify.annotations.NullMarked;
