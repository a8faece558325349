package dev.sluice.spark.internal.plan;

import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.execution.joins.EmptyHashedRelation$;
import org.apache.spark.sql.execution.joins.HashedRelation;
import org.apache.spark.sql.execution.joins.HashedRelationWithAllNullKeys$;
import org.apache.spark.sql.execution.joins.LongHashedRelation;
import org.apache.spark.sql.execution.joins.ValueRowWithKeyIndex;
import scala.collection.Iterator;

/** Reads the rows back out of the hash table that Spark broadcasts, so that Spark's own joins and pruning can share it. */
final class BroadcastRows {
    private BroadcastRows() {}

    /** Whether this is what Spark sends for {@code NOT IN} once it has seen a null, in place of any rows. */
    static boolean sawNull(HashedRelation relation) {
        return relation instanceof HashedRelationWithAllNullKeys$;
    }

    static Iterator<InternalRow> of(HashedRelation shared) {
        if (shared instanceof EmptyHashedRelation$) {
            return Iterator.empty();
        }
        HashedRelation relation = shared.asReadOnlyCopy();
        if (relation instanceof LongHashedRelation) {
            return relation.keys().flatMap(key -> relation.get(key.getLong(0)));
        }
        return relation.valuesWithKeyIndex().map(ValueRowWithKeyIndex::getValue);
    }
}
