package dev.sluice.sql.internal.calcite;

import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql2rel.SqlRexContext;

/** An operator of ours that converts its own calls, so that none of Calcite's rules for them applies. */
interface Convertible {
    RexNode convert(SqlRexContext context, SqlCall call);
}
