package dev.sluice.spark.internal.scan;

import dev.sluice.formats.ParquetFooter;
import dev.sluice.spark.internal.expression.Attributes;
import dev.sluice.spark.internal.expression.SparkValues;
import dev.sluice.type.RowType;
import java.io.Serializable;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.util.ResolveDefaultColumns;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;
import scala.collection.Seq;

/**
 * Finds a scan's columns in a file and its partition, as Spark does.
 *
 * @param output the attributes of the {@code stored} fields, and then those of the partition's
 */
record ScanColumns(Seq<Attribute> output, StructType stored, boolean caseSensitive, StoredTypes types)
        implements Serializable {
    static ScanColumns of(FileSourceScanExec scan, SQLConf conf) {
        return new ScanColumns(
                scan.output().toList(),
                scan.requiredSchema(),
                conf.caseSensitiveAnalysis(),
                StoredTypes.of(scan.relation(), conf));
    }

    /** The file's names for the wanted columns that it has, or nothing if Spark would do more than read them as they are. */
    Optional<Map<String, String>> find(RowType wanted, ParquetFooter footer) {
        Map<String, List<String>> inFile = footer.rowType().names().stream().collect(Collectors.groupingBy(this::fold));
        Map<String, String> found = new HashMap<>();
        for (int i = 0; i < stored.size(); i++) {
            String name = Attributes.name(output.apply(i));
            if (wanted.contains(name)) {
                StructField field = stored.apply(i);
                List<String> matches = inFile.getOrDefault(fold(field.name()), List.of());
                if (matches.size() == 1 && types.areReadAlike(footer, matches.get(0), wanted.type(name))) {
                    found.put(name, matches.get(0));
                } else if (!matches.isEmpty() || !isNullIfMissing(field)) {
                    return Optional.empty();
                }
            }
        }
        return Optional.of(found);
    }

    /** Those of a partition's values that are wanted. */
    Map<String, @Nullable Object> constants(RowType wanted, InternalRow partition) {
        Map<String, @Nullable Object> constants = new HashMap<>();
        for (int i = 0; i < partition.numFields(); i++) {
            Attribute attribute = output.apply(stored.size() + i);
            String name = Attributes.name(attribute);
            if (wanted.contains(name)) {
                constants.put(name, SparkValues.toSluice(partition.get(i, attribute.dataType()), wanted.type(name)));
            }
        }
        return constants;
    }

    private static boolean isNullIfMissing(StructField field) {
        return field.nullable()
                && !field.metadata().contains(ResolveDefaultColumns.EXISTS_DEFAULT_COLUMN_METADATA_KEY());
    }

    private String fold(String name) {
        return caseSensitive ? name : name.toLowerCase(Locale.ROOT);
    }
}
