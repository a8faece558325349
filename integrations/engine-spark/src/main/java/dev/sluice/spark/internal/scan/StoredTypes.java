package dev.sluice.spark.internal.scan;

import dev.sluice.formats.ParquetFooter;
import dev.sluice.type.Type;
import java.io.Serializable;
import org.apache.spark.sql.catalyst.util.RebaseDateTime.RebaseSpec;
import org.apache.spark.sql.execution.datasources.DataSourceUtils;
import org.apache.spark.sql.execution.datasources.HadoopFsRelation;
import org.apache.spark.sql.execution.datasources.parquet.ParquetOptions;
import org.apache.spark.sql.internal.LegacyBehaviorPolicy;
import org.apache.spark.sql.internal.SQLConf;

/**
 * Says which stored columns Spark reads just as Sluice does, under a scan's settings.
 *
 * @param plainInt96 whether an INT96 is a timestamp that no time zone shifts
 */
record StoredTypes(String datetimeRebase, String int96Rebase, boolean plainInt96) implements Serializable {
    static StoredTypes of(HadoopFsRelation relation, SQLConf conf) {
        ParquetOptions options = new ParquetOptions(relation.options(), conf);
        return new StoredTypes(
                options.datetimeRebaseModeInRead(),
                options.int96RebaseModeInRead(),
                conf.isParquetINT96AsTimestamp() && !conf.isParquetINT96TimestampConversion());
    }

    /** Whether the two agree, if Sluice can read the column as this type at all. Opening the file tells that. */
    boolean areReadAlike(ParquetFooter footer, String column, Type type) {
        return switch (footer.storedType(column)) {
            case "BOOLEAN", "FLOAT", "DOUBLE", "BYTE_ARRAY", "INT32 UNSIGNED" -> true;
            case "INT32", "INT64", "INT64 MILLIS" ->
                !(type.equals(Type.DATE) || type.equals(Type.TIMESTAMP_TZ))
                        || isGregorian(DataSourceUtils.datetimeRebaseSpec(footer.metadata()::get, datetimeRebase));
            case "INT96" ->
                plainInt96 && isGregorian(DataSourceUtils.int96RebaseSpec(footer.metadata()::get, int96Rebase));
            case "INT64 UNSIGNED" -> type.equals(footer.rowType().type(column));
            case "FIXED_LEN_BYTE_ARRAY" -> !type.equals(Type.VARCHAR);
            default -> false;
        };
    }

    /** If not, Spark shifts old dates from the Julian calendar, or refuses them. */
    private static boolean isGregorian(RebaseSpec rebase) {
        return rebase.mode().equals(LegacyBehaviorPolicy.CORRECTED());
    }
}
