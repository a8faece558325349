/** TPC-H under Spark, with the plugin and without. It knows the plugin only as a user does: by its settings and plans. */
@NullMarked
package dev.sluice.bench.spark;

import org.jspecify.annotations.NullMarked;
